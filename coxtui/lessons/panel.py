"""The lesson's panel beneath the screen."""

from coxtui.document.text import Tone, Wording
from coxtui.lessons.attempt import Attempt
from coxtui.lessons.lesson import course_files
from coxtui.lessons.question import Kind
from coxtui.render.blocks import Block, heading, paragraph, stack
from coxtui.screen.frame import Aside
from coxtui.session.commands import Hint
from coxtui.session.state import State

READING_WIDTH = 110
ROOM_FOR_WORDS = 30  # lines, above which a page keeps its sentences once the answer is shown


def lesson_aside(attempt: Attempt, state: State, width: int, height: int) -> Aside:
    is_away = attempt.is_away(state)
    if is_away and attempt.revealed:
        return Aside(title_bar("Esc returns to the lesson, and L lists them or leaves", width), [])
    hides_tabs = attempt.hides_tabs(state)
    hints = [*_hints(attempt), Hint("L", "list/leave"), Hint("/", "words")]
    if is_away:
        hints.insert(0, Hint("Esc", "its screen"))
    panel = stack(title_bar(titles(attempt), width), _body(attempt, min(width, READING_WIDTH)))
    return Aside(
        panel, hints, attempt.spotlight, hides_tabs, bare=hides_tabs or not attempt.revealed or height < ROOM_FOR_WORDS
    )


def title_bar(wording: Wording, width: int) -> Block:
    return Block([[(text.replace("─", "━"), Tone.KEY) for text, _ in heading(width, wording).lines[0]]])


def titles(attempt: Attempt) -> tuple[str, ...]:
    lesson, names = attempt.lesson, list(course_files())
    number = f"Lesson {names.index(lesson.name) + 1}" if lesson.name in names else "Lesson"
    place = f"{attempt.index + 1} of {len(lesson.questions)}"
    return f"{number}: {lesson.title} · part {place}", f"{lesson.title} · {place}", f"{number} · {place}"


def _body(attempt: Attempt, width: int) -> Block:
    question = attempt.question
    if attempt.revealed:
        return paragraph(f"✓ Right. {question.explain}" if attempt.solved else attempt.explanation, width)
    feedback = paragraph(attempt.feedback, width, Tone.NOTICE) if attempt.feedback else Block()
    return stack(paragraph(question.ask, width, Tone.BOLD), attempt.pad.draw(width), feedback)


def _hints(attempt: Attempt) -> list[Hint]:
    question, helps = attempt.question, [Hint("h", "hint"), Hint("k", "show me")]
    if attempt.revealed:
        hints = [Hint("Enter", "go on" if attempt.following() else "finish the lesson")]
        if attempt.has_another:
            hints.append(Hint("r", "try another"))
        return [*hints, Hint("B", "back")] if attempt.index else hints
    if question.kind is Kind.TASK:
        return [Hint("Enter", "this is it"), *helps] if question.confirms else helps
    return [Hint(f"1-{len(question.options)}" if question.options else "Enter", "answer"), *helps]
