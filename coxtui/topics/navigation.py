"""Moving among the screens and their pages."""

from dataclasses import replace

from coxtui.session.state import State
from coxtui.topics.pages import PAGES, Screen
from coxtui.topics.shared.page import Page

PAGES_OF = {screen: [name for name, entry in PAGES.items() if entry.screen is screen] for screen in Screen}


def page_of(state: State) -> Page:
    return PAGES[state.view.page].page


def screen_of(state: State) -> Screen:
    return PAGES[state.view.page].screen


def show_page(state: State, name: str) -> State:
    others = (each for each in state.view.visited if PAGES[each].screen is not PAGES[name].screen)
    state = state.viewing(page=name, visited=(*others, name), scroll=0, working=None)
    return replace(state, searching=page_of(state).searches, playing=False)


def show_screen(state: State, screen: Screen) -> State:
    """At the page where it was left, unless that is the primer, which only stands in for Step."""
    left_at = (name for name in state.view.visited if PAGES[name].screen is screen and name != "primer")
    return show_page(state, next(left_at, PAGES_OF[screen][0]))


def pages_on_offer(state: State) -> list[str]:
    """The current screen's, but for those that do not apply."""
    return [name for name in PAGES_OF[screen_of(state)] if name == state.view.page or PAGES[name].page.applies(state)]


def turn_page(state: State, by: int) -> State:
    names = pages_on_offer(state)
    return show_page(state, names[(names.index(state.view.page) + by) % len(names)])
