"""The quiz. Annotators take it too, so nothing here names a paper, a method or an answer."""

from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from accounts.access import Access, project_view
from benchmark.judging import quiz
from benchmark.judging.runs import has_images
from papers import files


@project_view()
def latest_quiz(request: HttpRequest, access: Access) -> HttpResponse:
    if release := next(filter(has_images, access.project.releases.all()), None):
        return redirect("release_quiz", access.project.slug, release.number)
    return render(request, "judging/quiz.html")


@project_view()
def take_quiz(request: HttpRequest, access: Access, number: int) -> HttpResponse:
    release = get_object_or_404(access.project.releases, number=number)
    if not has_images(release):
        raise Http404
    if request.method == "POST":
        index = request.POST.get("index", "")
        if "take_back" in request.POST:
            quiz.take_back(access, release)
        else:
            quiz.answer(access, release, int(index[:9]) if index.isdecimal() else -1, request.POST.get("letter", ""))
        return redirect(request.path)
    turn = quiz.turn_of(access, release)
    question = None if turn.next_index is None else quiz.question_at(release, turn.next_index)
    blind = {"text": question.text, "letters": question.letters} if question else {}
    return render(request, "judging/quiz.html", {"number": number, "turn": turn, **blind})


@project_view()
def quiz_image(request: HttpRequest, access: Access, number: int, index: int) -> FileResponse:
    question = quiz.question_at(get_object_or_404(access.project.releases, number=number), index)
    if question is None or not question.composite:
        raise Http404
    return files.respond(question.composite)
