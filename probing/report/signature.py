"""What it takes to get a study's numbers again. The report is shared, so it names no folder of its author's."""

from collections.abc import Iterator

from probing.report.parts import Skipped, Table, table_of
from probing.stats.results import Results


def folder_names(results: Results) -> dict[str, str]:
    """The short name of each encoder that is not from the hub."""
    rows = results.table("encoders")
    from_hub = set(rows.encoder[rows.revision.astype("str").str.fullmatch("[0-9a-f]{40}")])
    return {encoder: name for encoder, name in results.encoder_names.items() if encoder not in from_hub}


def encoders(results: Results) -> Iterator[Table | Skipped]:
    rows = results.table("encoders").replace({"encoder": folder_names(results)})
    records = rows.rename(columns={"hidden_size": "width"}).to_dict("records")
    if records:
        yield table_of("encoders", "Encoders", "The weights that were probed.", records)


def entries(results: Results) -> list[tuple[str, str]]:
    """A job's name ends with its encoder."""
    overview, folders = results.overview, folder_names(results)
    found = [("study", overview.name), ("seeds", ", ".join(map(str, overview.seeds)))]
    if "precision" in (rows := results.table("encoders")) and len(rows):
        used = [f"{results.encoder_names[row.encoder]}: {row.precision}" for row in rows.itertuples()]
        found.append(("precision", "; ".join(used)))
    for job, value in overview.signature.items():
        path = max((path for path in folders if job.endswith(f" {path}")), key=len, default="")
        found.append((job.removesuffix(path) + folders.get(path, ""), value))
    return found
