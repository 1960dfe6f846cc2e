"""The Algorithms page.

Beside the shared choices, its address has the ``kind`` of footprint, the algorithm ``on`` whose datasets all
are compared, and the one to ``report`` on.
"""

from dash import Dash, Input, Output, set_props
from dash.development.base_component import Component

from isgen._support.text import counted, file_stem
from isgen.callbacks.actions import ADDRESS, hand_over, on_press, tell, tell_ignored
from isgen.callbacks.address import Query, in_browser
from isgen.callbacks.choices import CHOICE_KEYS, choices_in, map_content, theme_named
from isgen.callbacks.live import follows
from isgen.callbacks.page import THEME, Page
from isgen.layouts.algorithms import (
    algorithm_choices,
    algorithms_page,
    data_url,
    findings,
    footprint_controls,
    footprint_maps,
    footprint_rows,
    map_runs,
    meaning,
    nothing_to_draw,
    report_controls,
    restriction,
    search_row,
    selector_summary,
)
from isgen.plots import LIGHT
from isgen.plots.layers import footprint_colour, small_maps
from isgen.plots.small_maps import Frame, sheet_svg
from isgen.reporting import Findings, report_of
from isgen.services import Services
from isgen.services.spaces.footprint_table import footprint_table_csv
from isgen.services.spaces.map_content import MapContent
from isgen.services.spaces.published import CAVEAT, CREDIT
from isgen.services.spaces.spaces import USUAL_DATASETS, Selection
from isgen.space.study import KINDS, Kind, Study


def register(app: Dash, services: Services) -> None:
    page = Page("Algorithms", "/algorithms", algorithms_page)
    view = page.reads(*CHOICE_KEYS, "kind", "on")

    @app.callback(Output("footprint-controls", "children"), view, page.reads("report"), follows("catalogue"))
    def show_controls(text: object, report: object, _version: object) -> list[Component]:
        query = Query(text)
        choices = choices_in(services, query, for_comparing=True)
        controls = footprint_controls(choices, query.choice("kind", KINDS))
        tell_ignored(query)
        shown, unavailable = services.results.algorithms(), services.results.unavailable()
        if shown and choices.question.is_ours:
            # The last is the newest of the user's own, if there are any.
            controls.append(report_controls(shown, Query(report).choice("report", shown[::-1])))
        return [*controls, algorithm_choices(services.algorithms.names(), shown, unavailable)]

    @app.callback(Output("map-runs", "children"), view, follows("jobs"), follows("progress"))
    def show_runs(*_changes: object) -> list[Component]:
        return [map_runs(name, sweep) for name, sweep in services.map_choices.under_way()]

    @app.callback(
        Output("footprint-maps", "children"),
        Output("footprints-drawn", "data"),
        view,
        THEME,
        follows("results"),
    )
    def draw_maps(text: object, theme: object, _version: object) -> tuple[list[Component], object]:
        query = Query(text)
        (content, study), kind = _compared(services, query), query.choice("kind", KINDS)
        if not study.names:
            return [nothing_to_draw()], text
        notes = _provenance(services, content, study)
        maps = footprint_maps(study, content.question.rule, kind, theme_named(theme), notes)
        return [*([] if study is content.study else [restriction(str(query.get("on")))]), *maps], text

    # Cross-validation takes several times as long as the maps, so it follows them rather than competes.
    @app.callback(
        Output("footprint-rows", "children"),
        Output("selector-summary", "children"),
        Input("footprints-drawn", "data"),
    )
    def show_scores(text: object) -> tuple[list[Component], list[Component]]:
        content, study = _compared(services, Query(text))
        rule = content.question.rule
        if not study.names:
            return [], []
        return footprint_rows(study, rule), selector_summary(study, content.metric_words)

    @on_press(app, "export-footprints", ADDRESS)
    def export(what: object, address: object) -> None:
        query = Query(address)
        content, study = _compared(services, query)
        kind, rule = query.choice("kind", KINDS), content.question.rule
        match what:
            case "table":
                hand_over(footprint_table_csv(study, rule, content.metric_words), "footprint-table.csv")
            case "outlines":
                hand_over(study.footprints_csv(rule), "footprint-outlines.csv")
            case "svg":
                hand_over(_sheet(services, content, study, kind).encode(), f"footprints-{kind}.svg")
            case "png":
                picture = {
                    "svg": data_url(_sheet(services, content, study, kind)),
                    "name": f"footprints-{kind}.png",
                }
                set_props("picture", {"data": picture})

    @on_press(app, "download-report", ADDRESS)
    def download_report(name: object, address: object) -> None:
        question = choices_in(services, Query(address)).question
        selection = question.population if isinstance(question.population, Selection) else USUAL_DATASETS
        found = Findings(services, str(name), question.metric, question.rule.threshold, selection)
        hand_over(report_of(found).html.encode(), f"{file_stem(found.name)}-report.html")

    in_browser(app, "savePng", Input("picture", "data"), prevent_initial_call=True)
    _register_choosing(app, services)
    _register_weaknesses(app, services, page)


def _register_weaknesses(app: Dash, services: Services, page: Page) -> None:
    @app.callback(
        Output("weakness-searches", "children"), page.reads("report"), follows("jobs"), follows("progress")
    )
    def show_searches(*_changes: object) -> list[Component]:
        return list(map(search_row, services.weaknesses.recent()))

    @app.callback(Output("weaknesses", "children"), page.reads("report"), follows("results"))
    def show_findings(text: object, _version: object) -> list[Component]:
        if not (shown := services.results.algorithms()):
            return []
        name = Query(text).choice("report", shown[::-1])
        return findings(name, services.weaknesses.of_algorithm(name))

    on_press(app, "find-weaknesses")(lambda name: services.weaknesses.submit(name, strengths=False))
    on_press(app, "find-strengths")(lambda name: services.weaknesses.submit(name, strengths=True))


def _register_choosing(app: Dash, services: Services) -> None:
    @on_press(app, "show-algorithm")
    def show(named: object) -> None:
        name, sweep_id = services.map_choices.show(named)
        if sweep_id is not None:
            tell(f"{name} is on the map, and its footprint appears as its runs finish.")
        elif trouble := services.results.unavailable([name]).get(name):
            tell(trouble, "warn")

    def hide(named: object) -> None:
        services.map_choices.hide(named)

    # The chip and the progress row each have a button for this, and Dash needs their ids to differ.
    for press in ("hide-algorithm", "hide-algorithm-runs"):
        on_press(app, press)(hide)


def _compared(services: Services, query: Query) -> tuple[MapContent, Study]:
    content = map_content(services, choices_in(services, query, for_comparing=True).question)
    study, on = content.study, query.get("on")
    return content, study.on_datasets_of(on) if on in study.algorithms else study


def _sheet(services: Services, content: MapContent, study: Study, kind: Kind) -> str:
    rule = content.question.rule
    notes = [meaning(study, rule, kind), *_provenance(services, content, study)]
    maps = small_maps(study, rule, kind)
    return sheet_svg(maps, Frame.around(study.z), kind, notes, footprint_colour(kind, LIGHT), LIGHT)


def _provenance(services: Services, content: MapContent, study: Study) -> list[str]:
    population = content.question.population
    where = f"Space: {content.space.title}. {counted(len(study.names), 'dataset')}"
    if population == "published":
        return [f"{where} of the published table.", f"By {CREDIT}.", CAVEAT]
    if population == "table":
        return [f"{where} of the imported table, with its own {content.metric_words}s."]
    notes = [f"{where} ({study.population}). Metric: {content.metric_words}.", *study.notes]
    notes += study.unavailable.values()
    added = services.algorithms.added()
    if external := [name for name, each in added.items() if each.learner.origin == "external"]:
        notes.append(f"External, run elsewhere and imported: {', '.join(external)}.")
    return notes
