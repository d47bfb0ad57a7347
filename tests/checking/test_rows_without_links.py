"""Records in a table, and notes on a board: no address tells them apart."""

from datetime import timedelta

import pytest

CELLS = {
    "countdown": lambda board: f"剩余{board.random.randint(1, 900)}小时",
    "count": lambda board: f"{board.random.randint(1, 99)} applicants",
    "stage": lambda board: board.random.choice(["初审中", "复审中", "等待专家意见"]),
    "clock": lambda board: f"{board.now:%Y-%m-%d %H:%M:%S}",
}
NOTES = {
    "list": ("ul", "<li><b>{title}</b> <span>{day}</span></li>"),
    "folded": ("div", "<details><summary>{title} <time>{day}</time></summary><p>{text}</p></details>"),
    "articles": ("div", "<article><h2>{title}</h2><time>{day}</time><p>{text}</p></article>"),
}


def show_table(board, cell):
    def page(_):
        rows = (f"<tr><td>{n.title}</td><td>{n.day}</td><td>{cell(n)}</td></tr>" for n in board.listed[:10])
        return board.frame(
            "Permits", f"<table><tr><th>Title</th><th>Date</th><th>Info</th></tr>{''.join(rows)}</table>"
        )

    board.list_page = page


def show_notes(board, tag, shape, name="board"):
    def page(_):
        notes = (shape.format(title=n.title, day=n.day, text=board.words(30)) for n in board.listed[:10])
        return board.frame("Notices", f'<{tag} class="{name}">{"".join(notes)}</{tag}>')

    board.list_page = page


def announces_only_what_is_published(board, watcher):
    watcher.check()
    for count in (0, 1, 0, 2, 0):
        titles = board.publish(count)
        assert watcher.check(after=timedelta(hours=7)) == titles


@pytest.mark.parametrize("cell", CELLS.values(), ids=CELLS)
def test_a_column_that_keeps_changing_makes_no_new_rows(board, watcher, cell):
    show_table(board, lambda _: cell(board))
    announces_only_what_is_published(board, watcher)


@pytest.mark.parametrize("place", [0, 4, 9])
def test_one_changed_cell_makes_no_new_row(board, watcher, place):
    stages = {}
    show_table(board, lambda notice: stages.get(notice, "Under review by the board"))
    watcher.check()
    stages[board.listed[place]] = "Sent back to the applicant"
    assert watcher.check() == []


def test_a_namesake_that_comes_in_as_the_old_row_drops_off_is_news(board, watcher):
    show_table(board, lambda notice: f"Permit P-{notice.number}")
    watcher.check()
    last = board.listed[9]
    titles = board.publish(title=last.title, day=last.day)
    assert watcher.check() == titles


@pytest.mark.parametrize("markup", NOTES.values(), ids=NOTES)
def test_each_dated_note_is_announced_once_however_its_text_is_edited(board, watcher, markup):
    show_notes(board, *markup)
    announces_only_what_is_published(board, watcher)


def test_two_notes_of_one_title_and_day_are_two(board, watcher):
    show_notes(board, *NOTES["list"])
    watcher.check()
    for _ in range(2):
        titles = board.publish(title="The ferry does not run today")
        assert watcher.check() == titles


def test_notes_stay_watched_when_few_are_left(board, watcher):
    show_notes(board, *NOTES["list"])
    watcher.check()
    board.listed.clear()
    titles = board.publish()
    assert watcher.check() == titles


def test_comments_are_not_the_pages_notes(board, watcher):
    show_notes(board, *NOTES["articles"], name="comments")
    watcher.check()
    assert watcher.state.item_count == 0
