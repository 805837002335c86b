"""The figures of the results so far."""

COLUMNS = ["Cell", "Tilewright", "Stock", "Tuned", "x stock", "x tuned", "Share of peak", "Memory, GB", "Waiting"]


def counted_steps(result):
    return [step for step in range(1, len(result["seconds"])) if step not in result.get("compiled_in_steps", [])]


def rate(amounts, result):
    steps = counted_steps(result)
    return sum(amounts[step] for step in steps) / sum(result["seconds"][step] for step in steps)


def row_of(entries):
    """Our latest run, beside the fastest that each peer has been on that cell."""
    latest, ours = entries[-1], entries[-1]["ours"]
    best = {"ours": (rate(latest["tokens"], ours), ours)}
    for peer in ["stock", "tuned"]:
        runs = [(rate(entry["tokens"], entry[peer]), entry[peer]) for entry in entries if peer in entry]
        best[peer] = max(runs, key=lambda run: run[0]) if runs else None
    share_of_speed = rate(ours["flops"], ours) / latest["peak_flops"] / best["ours"][0]

    def each(describe):
        return [describe(*run) if run else "-" for run in best.values()]

    return [
        latest["cell"],
        *each(lambda speed, _: f"{speed:,.0f}"),
        *each(lambda speed, _: f"{best['ours'][0] / speed:.2f}")[1:],
        " / ".join(each(lambda speed, _: f"{speed * share_of_speed:.0%}")),
        " / ".join(each(lambda _, result: f"{result['memory'] / 1e9:.1f}")),
        f"{rate(ours['wait_seconds'], ours):.1%}",
    ]


def print_table(entries, cells):
    """Speeds are in tokens a second. Shares and memory are Tilewright's, stock's and tuned's."""
    for device in dict.fromkeys(entry["ours"]["device"] for entry in entries):
        here = [entry for entry in entries if entry["ours"]["device"] == device]
        print(f"\n{device}; peak {here[-1]['peak_flops'] / 1e12:.2f} TFLOP/s\n")
        rows = [COLUMNS, ["---"] * len(COLUMNS)]
        for name in dict.fromkeys([cell.name for cell in cells] + [entry["cell"] for entry in here]):
            own = [entry for entry in here if entry["cell"] == name]
            rows.append(row_of(own) if own else [name, "not measured"] + [""] * (len(COLUMNS) - 2))
        print("\n".join("| " + " | ".join(row) + " |" for row in rows))
