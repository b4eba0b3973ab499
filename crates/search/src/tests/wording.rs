//! Typos, the glossary and copies.

use super::world::{World, everything};
use crate::{Glossary, Query, Request};

fn corrections(world: &World, query: &str) -> Vec<String> {
    let corrections = world.index.corrections(&world.view(), &Query::parse(query)).unwrap();
    corrections.into_iter().map(|correction| correction.searched).collect()
}

fn glossary(entries: &[&[&str]]) -> Glossary {
    let entries: Vec<Vec<_>> =
        entries.iter().map(|terms| terms.iter().map(|&term| term.into()).collect()).collect();
    Glossary::new(entries.iter().map(Vec::as_slice))
}

#[test]
fn one_slip_is_corrected_to_a_word_of_the_view() {
    let world = World::of(&[("a", "", "receive vacation policies training password firing form manager")]);
    for (typed, meant) in [
        ("recieve", "receive"),
        ("erceive", "receive"),
        ("Vacaton", "vacation"),
        ("polcies", "policies"),
        ("managr", "manager"),
        ("trainig", "training"),
        ("passworrd", "password"),
        ("passwerd", "password"),
    ] {
        assert_eq!(corrections(&world, typed), [meant]);
    }
    for kept in ["vacations", "hiring", "farm", "\"recieve\"", "RECIEVE", "recieve_1", "vcaaiton"] {
        assert_eq!(corrections(&world, kept), [""; 0], "{kept}");
    }
}

#[test]
fn hidden_words_neither_correct_nor_prevent_a_correction() {
    let mut world =
        World::of(&[("a", "", "plant"), ("b", "", "plank"), ("c", "", "plank"), ("d", "", "plank zebra")]);
    assert_eq!(corrections(&world, "plank planx zebar"), ["plank", "zebra"]);
    ["b", "c", "d"].iter().for_each(|path| world.entries.get_mut(*path).unwrap().hidden = true);
    assert_eq!(corrections(&world, "plank planx zebar"), ["plant", "plant"]);
}

#[test]
fn a_synonym_ranks_between_the_typed_words_and_a_part_of_them() {
    let world = World::of(&[
        ("a", "", "PTO rules apply"),
        ("b", "", "paid time off"),
        ("c", "", "time sheets apply"),
        ("d", "", "information technology desk"),
        ("e", "", "power take-off"),
    ]);
    let glossary =
        glossary(&[&["PTO", "paid time off"], &["PTO", "power take-off"], &["IT", "information technology"]]);
    let paths = |text| world.paths_by(&everything(&Query::new(text, &glossary)));
    assert_eq!(paths("paid time off")[..2], ["b", "a"]);
    assert_eq!(paths("pto")[0], "a");
    assert_eq!(paths("pto").len(), 3);
    assert_eq!(paths("\"PTO\""), ["a"]);
    assert_eq!(paths("ask IT"), ["d"]);
    assert_eq!(paths("ask it"), [""; 0]);
    assert_eq!(Query::new("ask IT", &glossary).with_synonyms(), "ask IT (information technology)");
}

#[test]
fn any_number_of_copies_leaves_pages_full() {
    let paths: Vec<_> = (100..200).map(|number| number.to_string()).collect();
    let texts: Vec<_> = (0..100).map(|number| format!("pump {}", "seal ".repeat(number))).collect();
    let mut world =
        World::of(&paths.iter().zip(&texts).map(|(path, text)| (&**path, "", &**text)).collect::<Vec<_>>());
    world.entries.values_mut().take(95).for_each(|entry| entry.content = "the same".into());
    let query = Query::parse("pump");
    let page = |offset| world.paths_by(&Request { offset, limit: 4, ..everything(&query) });
    assert_eq!((page(0), page(4)), (vec!["100", "195", "196", "197"], vec!["198", "199"]));
}
