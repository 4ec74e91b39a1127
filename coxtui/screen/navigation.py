"""Moving among the screens and their pages."""

from dataclasses import replace

from coxtui.session.state import State
from coxtui.topics.pages import PAGES
from coxtui.topics.shared.page import Page, Screen

PAGES_OF = {screen: [page for page in PAGES.values() if page.screen is screen] for screen in Screen}


def page_of(state: State) -> Page:
    return PAGES[state.view.page]


def show_page(state: State, name: str) -> State:
    page = PAGES[name]
    others = (each for each in state.view.visited if PAGES[each].screen is not page.screen)
    state = state.viewing(page=name, visited=(*others, name), scroll=0)
    return replace(state, searching=page.searches, playing=False)


def show_screen(state: State, screen: Screen) -> State:
    """At the page where it was left."""
    left_at = (name for name in state.view.visited if PAGES[name].screen is screen)
    return show_page(state, next(left_at, PAGES_OF[screen][0].name))


def turn_page(state: State, by: int) -> State:
    pages = PAGES_OF[page_of(state).screen]
    return show_page(state, pages[(pages.index(page_of(state)) + by) % len(pages)].name)
