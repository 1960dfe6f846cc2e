"""Calling the page's callbacks over HTTP, as Dash's renderer does."""

import json


def call(client, part, values):
    """Run the callback that has ``part`` among its inputs or outputs. The first of ``values`` triggers it.

    ``values`` are by id, and ``query`` stands for the address and every part of it.
    """
    callbacks = json.loads(client.get("/_dash-dependencies").text)
    wanted = next(
        each
        for each in callbacks
        if not each["clientside_function"]
        and (part in each["output"] or any(part == one["id"] for one in each["inputs"]))
    )

    def filled(dependency):
        name = dependency["id"]
        key = "query" if name == "address" or "reads" in name else name
        return dependency | {
            "id": json.loads(name) if name.startswith("{") else name,
            "value": values.get(key),
        }

    named = [] if wanted.get("no_output") else wanted["output"].strip(".").split("...")
    outputs = [dict(zip(("id", "property"), each.rsplit(".", 1), strict=True)) for each in named]
    first = next(iter(values))
    body = {
        "output": wanted["output"],
        "outputs": outputs[0] if len(outputs) == 1 else outputs,
        "inputs": list(map(filled, wanted["inputs"])),
        "state": list(map(filled, wanted["state"])),
        "changedPropIds": [f"{first}.{each['property']}" for each in wanted["inputs"] if each["id"] == first],
    }
    response = client.post("/_dash-update-component", json=body)
    assert response.status_code in (200, 204), response.text
    answer = json.loads(response.text or "{}")
    return answer.get("response", {}) | answer.get("sideUpdate", {})
