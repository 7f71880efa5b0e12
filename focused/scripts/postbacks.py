"""ASP.NET's pagers, which send the page's whole form back with the name of the control that was clicked."""

from __future__ import annotations

import re
from collections.abc import Sequence

from focused import urls
from focused.extract.scripted import labels
from focused.forms.detection import Submission
from focused.forms.html import Form, read_forms
from focused.records import Body
from focused.scripts.engine import Control, Effect

_NUMBER_FIELD = "__page"
_PAGING = re.compile(r"pag(?:e|ing|inat)|fenye", re.IGNORECASE)
_NOT_PAGING = re.compile(r"calendar|wizard|rating|vote|survey|^(?:Select|Delete|Edit|Sort)\$", re.IGNORECASE)


def next_postback(controls: Sequence[Control], number: int) -> Effect | None:
    """The postback for the page after `number`, if a control is clearly part of a pager."""
    posting = [
        (control, effect)
        for control in controls
        for effect in control.effects
        if effect.kind == "postback"
        and labels.PAGER.match(control.label)
        and not any(map(_NOT_PAGING.search, effect[1:]))
    ]
    numbers = [each for control, _ in posting if (each := labels.number_of(control.label))]
    dots = [effect for control, effect in posting if control.label in ("...", "…")]
    for control, effect in posting:
        is_named = bool(_PAGING.search(f"{' '.join(effect[1:])} {control.place}".replace("ContentPage", "")))
        if labels.SURE_NEXT.match(control.label) or (is_named and labels.NEXT.match(control.label)):
            return effect
        # A pager shows its current page as plain text. A calendar or a rating has a link for each number.
        is_pager = is_named or (number not in numbers and effect.argument in ("", str(number + 1)))
        if effect.argument == f"Page${number + 1}" or (
            is_pager and labels.number_of(control.label) == number + 1
        ):
            return effect
    # A DataGrid shows ten numbers, with dots for the ten before and the ten after.
    has_more = numbers and max(numbers) < number and len(dots) > (min(numbers) > 1)
    return dots[-1] if has_more and not dots[-1].argument else None


def submission(body: Body, effect: Effect, number: int) -> tuple[str, Submission] | None:
    """The synthetic URL that represents page `number`, and the POST that fetches it."""
    for form in read_forms(body):
        is_own = form.action and urls.host(form.action) == urls.host(body.url)
        if is_own and any(each.name in ("__VIEWSTATE", "__EVENTTARGET") for each in form.controls):
            if effect.button and form.of_kind("radio", "textarea"):
                return None  # "next page" of a questionnaire
            address = urls.resolve(Submission("POST", form.action, f"{_NUMBER_FIELD}={number}").address)
            return (address, Submission("POST", form.action, _data(form, effect))) if address else None
    return None


def _data(form: Form, effect: Effect) -> str:
    pairs = [("__EVENTTARGET", effect.target), ("__EVENTARGUMENT", effect.argument)]
    for control in form.controls:
        if not control.name or control.name in ("__EVENTTARGET", "__EVENTARGUMENT"):
            continue
        if control.name == effect.button and control.kind == "image":
            pairs += [(f"{control.name}.x", "1"), (f"{control.name}.y", "1")]
        elif control.name == effect.button or not control.is_button:
            pairs += [(control.name, value) for value in control.values]
    return form.encode(pairs)
