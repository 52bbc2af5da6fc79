"""Label sets, and their held-out part."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reflection import BadInput, reflect, tables
from reflection.errors import Conflict
from reflection.lab import deleting
from reflection.lab.tuning.labels import held_out, label_files, label_sets
from reflection.lab.tuning.labels.rows import Labelled, Sample, pairs
from reflection.service.review.deciding import review, undo

ROWS = st.lists(st.tuples(st.integers(0, 25), st.booleans()), max_size=60).map(
    lambda given: [Labelled(Sample(f"Q{q}?", f"{n} {q}"), good) for n, (q, good) in enumerate(given)]
)


def read(text, name="labels.csv"):
    table = tables.read_table(text.encode(), name)
    return label_files.read_rows(table, tables.guess_columns(table), name)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(ROWS, ROWS)
def test_a_question_has_one_side_whatever_the_order_and_whatever_comes_later(first, later):
    rows, sides = held_out.split(first)
    assert set(held_out.split(first[::-1])[0]) == set(rows)
    grown = held_out.split([*first[1:], *later], sides)[0]
    found = {(row.sample.question, row.held_out) for row in [*rows, *grown]}
    assert len(found) == len(dict(found))


@pytest.mark.parametrize(("good", "bad"), [(30, 30), (47, 13), (13, 200)])
def test_two_fifths_of_each_label_are_held_out(good, bad):
    rows = held_out.split([Labelled(Sample(f"Q{n}", "A"), n < good) for n in range(good + bad)])[0]
    counts = [sum(row.held_out for row in rows if row.good is label) for label in (True, False)]
    assert counts == [round(0.4 * good), round(0.4 * bad)]


def test_one_instruction_is_split_by_context_and_a_retyped_question_is_the_same():
    rows = [Labelled(Sample("Summarise.", str(n), context=f"Text {n // 2}"), bool(n % 2)) for n in range(20)]
    assert len({row.sample.context for row in held_out.split(rows)[0] if row.held_out}) == 4
    retyped = [Labelled(Sample(question, "A"), True) for question in ("Why so?", " why  so", "WHY SO？")]
    assert len(held_out.split(retyped)[1]) == 1


@pytest.mark.parametrize(
    "heading", ["reason", "Reasons", "Why?", "사유", "reviewer_comment", "Notes", "feedback"]
)
def test_a_file_keeps_its_reasons_its_context_and_its_unlabelled_rows(heading):
    rows = read(f"question,context,response,label,{heading}\nQ?,Policy,A,bad,Too vague\nR?,,B,,\n")
    assert rows == [
        Labelled(Sample("Q?", "A", context="Policy"), False, "Too vague"),
        Labelled(Sample("R?", "B"), None),
    ]


def test_stars_are_not_labels():
    assert [row.good for row in read("question,response,rating\nQ,A,1\nR,B,5\n")] == [None, None]


@pytest.mark.parametrize("store", ["sqlite", "postgres"])
def test_a_set_is_stored_labelled_by_many_at_once_and_deleted(store, request, monkeypatch):
    if store == "postgres":
        monkeypatch.setenv("REFLECTION_DATABASE_URL", request.getfixturevalue("postgres_url"))
    pair = read("input,output_1,output_2,label\nP,x,y,2\n")
    samples = [Sample(f"Q{n}", "왜 😀") for n in range(10)]
    set_id = label_sets.create(" My\x00 set ", "file", [*pair, *(Labelled(one, None) for one in samples)])
    with ThreadPoolExecutor(5) as pool:
        list(pool.map(lambda one: label_sets.label(set_id, one, good=False, reason="Odd"), samples))
    label_sets.add(set_id, [*read("input,output_1,output_2,label\nR,u,v,1\n"), Labelled(samples[0], None)])
    labels = label_sets.load(set_id)
    assert [(row.sample, row.reason) for row in labels.rows if row.pair is None] == [
        (one, "Odd") for one in samples
    ]
    assert [better.answer for better, _ in pairs(labels.rows)] == ["y", "u"]
    with pytest.raises(Conflict, match="already"):
        label_sets.create(labels.name, "file", pair)
    assert label_sets.free_name(labels.name) == f"{labels.name} 2"
    deleting.delete_label_set(set_id)
    assert label_sets.listed() == []


def test_the_reviews_set_follows_decisions_and_their_notes(endpoint):
    def rows():
        return {(row.sample.answer, row.good, row.reason) for row in label_sets.load(label_sets.REVIEWS).rows}

    first, second = (reflect(question, draft=question * 2, max_iterations=1).id for question in "AB")
    assert label_sets.listed() == []
    review(first, "overridden", text="Better", note="Too short")
    assert rows() == {("AA", False, "Too short"), ("Better", True, "")}
    review(second, "approved")
    undo(first)
    assert (rows(), label_sets.new_decisions()) == ({("BB", True, "")}, 1)
    with pytest.raises(BadInput, match="Review page"):
        label_sets.label(label_sets.REVIEWS, Sample("B", "BB"), good=False)


def test_a_label_column_that_is_yet_to_be_filled_in():
    assert read("question,response,label\nQ,A,\n") == [Labelled(Sample("Q", "A"), None)]


def test_no_pinned_draft_is_hidden_until_there_are_enough_to_test_on():
    rows = [Labelled(Sample(f"Q{n}", "A"), bool(n % 2)) for n in range(24)]
    label_sets.pin(rows[:23])
    assert label_sets.load(label_sets.PINNED).held_out == []
    label_sets.pin(rows)
    assert len(label_sets.load(label_sets.PINNED).held_out) == 10
