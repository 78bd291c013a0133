from django.urls import path

from benchmark.judging.views import quiz, replies, results, running

page_patterns = [
    path("results/", results.latest_results, name="results"),
    path("results/<int:number>/", results.results, name="release_results"),
    path("results/<int:number>/new/", running.new_runs, name="new_runs"),
    path("results/<int:number>/judges/new/", running.judge, name="new_judge"),
    path("results/<int:number>/judges/<int:judge_id>/", running.judge, name="judge"),
    path("results/<int:number>/import/", running.import_predictions, name="import_predictions"),
    path("results/<int:number>/send-back/", results.send_back, name="send_back"),
    path("results/<int:number>/<slug:tab>/", results.results, name="results_tab"),
    path("results/runs/<int:run_id>/", replies.run, name="run"),
    path("results/runs/<int:run_id>/steer/", running.steer, name="steer_run"),
    path("results/runs/<int:run_id>/predictions.jsonl", replies.predictions, name="predictions"),
    path("results/runs/<int:run_id>/images/<str:key>.png", replies.shown_image, name="shown_image"),
    path("quiz/", quiz.latest_quiz, name="quiz"),
    path("quiz/<int:number>/", quiz.take_quiz, name="release_quiz"),
    path("quiz/<int:number>/<int:index>.png", quiz.quiz_image, name="quiz_image"),
]
