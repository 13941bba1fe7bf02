"""Column names: finding the header among a file's first rows, and a column by a phrase."""

from collections import Counter
from collections.abc import Iterable, Sequence
from difflib import get_close_matches

from ..errors import AdviseeError, FileProblem
from ..logic.spelling import column_key


def match_column(columns: Iterable[str], *phrases: str) -> str | None:
    """The column that goes by any of the phrases, or None. Two such columns are an error."""
    keys = set(map(column_key, phrases))
    found = [name for name in columns if column_key(name) in keys]
    if len(found) > 1:
        raise AdviseeError(
            f'The columns "{found[0]}" and "{found[1]}" both stand for "{phrases[0]}".', "Rename or remove one of them."
        )
    return found[0] if found else None


def find_column(columns: Sequence[str], phrase: str, file: object = "The table") -> str:
    """The column that goes by the phrase. A missing one is reported with the nearest name."""
    found = match_column(columns, phrase)
    if found is not None:
        return found
    names = {column_key(name): name for name in columns}
    near = get_close_matches(column_key(phrase), names, n=1)
    listed = ", ".join(f'"{name}"' for name in columns[:12]) + (", …" if len(columns) > 12 else "")
    raise AdviseeError(
        f'{file} has no column "{phrase}".',
        f'The nearest is "{names[near[0]]}": rename it if that is the one.'
        if near
        else f"Add it, or rename one of these: {listed}.",
    )


def refuse_duplicates(names: Iterable[str], file: object) -> None:
    for name, count in Counter(names).items():
        if count > 1:
            raise FileProblem(f'{file} has {count} columns named "{name}".', "Give each column a name of its own.")


def usual_width(rows: Iterable[Sequence[str]]) -> tuple[int, int]:
    """The commonest number of cells in a row, and how many rows have it."""
    widths = Counter(len(row) for row in rows if _filled(row))
    return max(widths.items(), key=lambda item: item[::-1], default=(0, 0))


def find_header(rows: Sequence[Sequence[str]], file: object) -> tuple[int, dict[int, str]]:
    """The header's index among a file's first rows, and the name at each position that is in use."""
    filled = {index: places for index, row in enumerate(rows) if (places := _filled(row))}
    if not filled:
        raise FileProblem(f"{file} is empty.", "A table needs a header row that names its columns.")
    used = sorted(set().union(*filled.values()))
    usual = usual_width(rows)[0]
    inside = [place for place in used if place < usual]

    def is_prose(index: int) -> bool:
        return rows[index][0].startswith("#") or any(cell.startswith(" ") for cell in rows[index][1:])

    def is_title(index: int) -> bool:
        signs = (len(rows[index]) != usual, index + 1 not in filled, is_prose(index) and not is_prose(max(filled)))
        if sum(signs) > 1:
            return True
        return filled[index][-1] < max(inside, default=0) and 2 * len(filled[index]) <= len(inside)

    first = min(filled)
    at = next((index for index in filled if not is_title(index)), first)
    # What looked like a title was the header after all, if no words or no rows follow it.
    if at == max(filled) or not any(map(str.isalpha, "".join(rows[at]))):
        at = first
    header = rows[at]
    kept = sorted({place for index, places in filled.items() if index >= at for place in places if place < len(header)})
    # pandas and R leave the first name empty, and it should come out so.
    names = {place: header[place] if header[place].strip() or not place else f"column {place + 1}" for place in kept}
    refuse_duplicates(names.values(), file)
    return at, names


def _filled(row: Sequence[str]) -> list[int]:
    return [place for place, cell in enumerate(row) if cell.strip()]
