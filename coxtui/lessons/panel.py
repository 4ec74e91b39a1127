"""The lesson's panel beneath the screen."""

from coxtui.document.text import Tone
from coxtui.lessons.attempt import Attempt
from coxtui.lessons.lesson import course_files
from coxtui.render.blocks import Block, Press, Zone, beside, heading, paragraph, stack
from coxtui.screen.frame import Aside
from coxtui.session.commands import Hint

READING_WIDTH = 110


def lesson_aside(attempt: Attempt, width: int) -> Aside:
    panel = stack(_title(attempt, width), _body(attempt, min(width, READING_WIDTH)))
    return Aside(panel, [*_hints(attempt), Hint("L", "lessons")])


def _title(attempt: Attempt, width: int) -> Block:
    lesson, names = attempt.lesson, list(course_files())
    number = f"Lesson {names.index(lesson.name) + 1}" if lesson.name in names else "Lesson"
    place = f"{attempt.index + 1} of {len(lesson.questions)}"
    title = heading(
        width, (f"{number}: {lesson.title} · question {place}", f"{lesson.title} · {place}", f"{number} · {place}")
    )
    return Block([[(text.replace("─", "━"), Tone.KEY) for text, _ in title.lines[0]]])


def _body(attempt: Attempt, width: int) -> Block:
    question = attempt.question
    if attempt.revealed:
        return paragraph(f"✓ Right. {question.explain}" if attempt.solved else question.explain, width)
    parts = [paragraph(question.ask, width, Tone.BOLD)]
    for number, option in enumerate(question.options, 1):
        mark, tone = ("▶", Tone.KEY) if number == attempt.option + 1 else (" ", Tone.PLAIN)
        label = Block([[(f"{mark}{number})", Tone.KEY)]], [Zone(0, 0, width, Press(str(number)))])
        parts.append(beside(label, 3, paragraph(option.text, width - 4, tone), 1))
    if attempt.feedback:
        parts.append(paragraph(attempt.feedback, width, Tone.NOTICE))
    return stack(*parts)


def _hints(attempt: Attempt) -> list[Hint]:
    question, helps = attempt.question, [Hint("h", "hint"), Hint("k", "show me")]
    if attempt.revealed:
        return [Hint("Enter", "next question" if attempt.following() else "finish the lesson")]
    if question.until:
        return helps
    return [Hint(f"1-{len(question.options)}" if question.options else "Enter", "answer"), *helps]
