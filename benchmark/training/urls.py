from django.urls import path

from benchmark.training import views

page_patterns = [
    path("training/", views.trainings, name="trainings"),
    path("training/<int:training_id>/", views.training, name="training"),
    path("training/<int:training_id>/adapter.zip", views.adapter, name="adapter"),
    path("training/releases/<int:number>/", views.trainings, name="release_trainings"),
    path("training/releases/<int:number>/adapter/", views.upload_adapter, name="upload_adapter"),
    path("training/releases/<int:number>/pairs/", views.pairs, name="pairs"),
    path("training/releases/<int:number>/pairs.zip", views.export, name="export_pairs"),
    path("training/releases/<int:number>/pairs/<str:key>.png", views.pair_image, name="pair_image"),
]
