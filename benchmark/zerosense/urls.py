from django.urls import URLPattern

page_patterns: list[URLPattern] = []
