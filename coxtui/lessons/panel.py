"""The lesson's panel beneath the screen."""

from coxtui.document.text import Tone
from coxtui.lessons.attempt import Attempt
from coxtui.lessons.lesson import course_files
from coxtui.lessons.question import Kind
from coxtui.render.blocks import Block, Press, Zone, beside, heading, paragraph, stack
from coxtui.screen.frame import Aside
from coxtui.screen.spotlight import Spotlight
from coxtui.session.commands import Hint
from coxtui.session.state import State

READING_WIDTH = 110


def lesson_aside(attempt: Attempt, state: State, width: int) -> Aside:
    spotlight, is_away = attempt.question.spotlight, state.view.page != attempt.stage.view.page
    if attempt.revealed:
        spotlight = Spotlight(spotlight.lit + spotlight.covered)
    hints = [*_hints(attempt), Hint("L", "lessons"), Hint("/", "words")]
    if is_away:
        hints.insert(0, Hint("Esc", "its screen"))
    panel = stack(title_bar(_titles(attempt), width), _body(attempt, min(width, READING_WIDTH)))
    return Aside(panel, hints, spotlight, attempt.lesson.focused and not is_away)


def title_bar(titles: tuple[str, ...], width: int) -> Block:
    return Block([[(text.replace("─", "━"), Tone.KEY) for text, _ in heading(width, titles).lines[0]]])


def _titles(attempt: Attempt) -> tuple[str, ...]:
    lesson, names = attempt.lesson, list(course_files())
    number = f"Lesson {names.index(lesson.name) + 1}" if lesson.name in names else "Lesson"
    noun = "part" if attempt.question.kind is Kind.TELLING else "question"
    place = f"{attempt.index + 1} of {len(lesson.questions)}"
    return f"{number}: {lesson.title} · {noun} {place}", f"{lesson.title} · {place}", f"{number} · {place}"


def _body(attempt: Attempt, width: int) -> Block:
    question = attempt.question
    if attempt.revealed:
        return paragraph(f"✓ Right. {question.explain}" if attempt.solved else question.explain, width)
    feedback = paragraph(attempt.feedback, width, Tone.NOTICE) if attempt.feedback else Block()
    return stack(open_question(attempt, width), feedback)


def open_question(attempt: Attempt, width: int) -> Block:
    """With its options, or the line on which its answer is typed."""
    question = attempt.question
    parts = [paragraph(question.ask, width, Tone.BOLD)]
    for number, option in enumerate(question.options, 1):
        mark, tone = ("▶", Tone.KEY) if number == attempt.option + 1 else (" ", Tone.PLAIN)
        label = Block([[(f"{mark}{number})", Tone.KEY)]], [Zone(0, 0, width, Press(str(number)))])
        parts.append(beside(label, 3, paragraph(option.text, width - 4, tone), 1))
    if question.kind is Kind.NUMBER:
        parts.append(Block([[("Your answer: ", Tone.KEY), (attempt.typed, Tone.BOLD), ("▁", Tone.KEY)]]))
    return stack(*parts)


def _hints(attempt: Attempt) -> list[Hint]:
    question, helps = attempt.question, [Hint("h", "hint"), Hint("k", "show me")]
    if attempt.revealed:
        hints = [Hint("Enter", "go on" if attempt.following() else "finish the lesson")]
        if attempt.has_another:
            hints.append(Hint("r", "try another"))
        return [*hints, Hint("B", "back")] if attempt.index else hints
    if question.kind is Kind.TASK:
        return helps
    return [Hint(f"1-{len(question.options)}" if question.options else "Enter", "answer"), *helps]
