"""The lesson's panel beneath the screen."""

from coxtui.explain.draw.blocks import Block, Zone, beside, heading, paragraph, stack
from coxtui.lessons.attempt import Attempt
from coxtui.lessons.lesson import course_files

READING_WIDTH = 110


def lesson_panel(attempt: Attempt, width: int) -> Block:
    lesson, question, names = attempt.lesson, attempt.question, list(course_files())
    number = f"Lesson {names.index(lesson.name) + 1}" if lesson.name in names else "Lesson"
    place = f"{attempt.index + 1} of {len(lesson.questions)}"
    title = heading(
        width, f"{number}: {lesson.title} · question {place}", f"{lesson.title} · {place}", f"{number} · {place}"
    )
    title.lines[0] = [(text.replace("─", "━"), "key") for text, _ in title.lines[0]]
    width = min(width, READING_WIDTH)
    if attempt.revealed:
        return stack(title, paragraph(f"{'✓ Right. ' * attempt.solved}{question.explain}", width))
    parts = [title, paragraph(question.ask, width, "bold")]
    for index, option in enumerate(question.options):
        current = index == attempt.option
        label = Block([[(f"{'▶' if current else ' '}{index + 1})", "key")]], [Zone(0, 0, width, str(index + 1))])
        parts.append(beside(label, 3, paragraph(option.text, width - 4, "key" * current), 1))
    return stack(*parts, paragraph(attempt.feedback, width, "notice") if attempt.feedback else Block())


def lesson_keys(attempt: Attempt) -> str:
    if attempt.revealed:
        return f"Enter {'next question' if attempt.following() else 'finish the lesson'}|L lessons"
    question = attempt.question
    doing = f"1-{len(question.options)} answer|" if question.options else "" if question.until else "Enter answer|"
    return f"{doing}h hint|k show me|L lessons"
