"""An algorithm's weaknesses and strengths: the searches for them, and what they found."""

from collections.abc import Sequence

from dash import html
from dash.development.base_component import Component

from isgen.layouts.controls import button, buttons, close_button, dataset_link, view_link
from isgen.layouts.map.duel_result import duel_result
from isgen.layouts.parts import bar, notice, page_words, plain_div, small_print
from isgen.services.generation.weaknesses import Found, InquiryJob


def search_buttons(name: str) -> list[Component]:
    about = "Searches for tables on which it loses or wins, each for another cause. That takes a few minutes."
    presses = (
        button("Find its weaknesses", "find-weaknesses", name),
        button("Find its strengths", "find-strengths", name),
    )
    return [buttons(*presses), small_print(about)]


def search_row(search: InquiryJob) -> Component:
    job, inquiry = search.job, search.inquiry
    title = f"The {'weaknesses' if inquiry.finding == 'weakness' else 'strengths'} of {inquiry.name}"
    about = html.Div([html.B(title), small_print(page_words(search.words))], className="about")
    if not job.active:
        return plain_div([about, close_button("Dismiss", "dismiss-inquiry", job.id)], "waiting-row")
    progress = html.Span([bar(search.share), f"{search.share:.0%}"], className="count")
    return plain_div([about, progress, button("Cancel", "cancel-inquiry", job.id, "small")], "waiting-row")


def findings(name: str, found: Sequence[Found]) -> list[Component]:
    parts: list[Component] = []
    for finding, title in (("weakness", f"Where {name} loses"), ("strength", f"Where {name} wins")):
        if own := [each for each in found if each.duel.finding == finding]:
            suite = view_link(
                "Make a suite of these", "/suites", "button", dataset=[each.record.name for each in own]
            )
            parts += [
                plain_div([html.H2(title), suite], "sheet-head"),
                plain_div(list(map(_card, own)), "findings"),
            ]
    return parts


def _card(found: Found) -> Component:
    head = [html.H3(found.title), dataset_link(found.record.name, found.record.id)]
    evidence = notice(found.real.words, "warn" if found.real.confirms else "quiet")
    remarks = [small_print(page_words(note)) for note in found.record.notes]
    return plain_div([*head, *duel_result(found.duel), evidence, *remarks], "finding")
