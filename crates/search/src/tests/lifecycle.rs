//! Commits, sharing a folder, damage and erasure.

use std::fs;
use std::path::{Path, PathBuf};

use lantai_model::{DocumentId, Revision};

use super::world::World;
use crate::{TenantIndex, Writer, cut};

fn files(folder: &Path) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path())
}

fn any_file_holds(folder: &Path, word: &str) -> bool {
    files(folder)
        .any(|file| fs::read(file).unwrap().windows(word.len()).any(|bytes| bytes == word.as_bytes()))
}

#[test]
fn the_handles_can_move_between_threads() {
    fn shareable<T: Send + Sync + 'static>() {}
    shareable::<(TenantIndex, Writer)>();
}

#[test]
fn two_handles_take_turns_and_see_each_others_commits() {
    let mut world = World::new();
    let other = TenantIndex::open(world.folder.path()).unwrap();
    let mut writer = other.writer().unwrap().unwrap();
    assert!(world.index.writer().unwrap().is_none());
    world.put(&mut writer, "a.md", "A", cut("pump", &[]));
    writer.commit(Revision(5)).unwrap();
    assert_eq!((other.position(), world.index.position()), (Revision(5), Revision(0)));
    assert_eq!(world.index.refresh().unwrap(), Revision(5));
    assert_eq!(world.paths("pump"), ["a.md"]);

    writer.commit(Revision(6)).unwrap();
    world.put(&mut writer, "b.md", "B", cut("pump", &[]));
    drop(writer);
    let _writer = world.writer();
    assert_eq!(world.index.position(), Revision(6));
    assert_eq!(world.paths("pump"), ["a.md"], "what was not committed is gone");
}

#[test]
fn clearing_covers_what_is_not_yet_committed() {
    let mut world = World::of(&[("a.md", "", "pump")]);
    let mut writer = world.writer();
    world.put(&mut writer, "b.md", "", cut("pump", &[]));
    writer.clear().unwrap();
    world.put(&mut writer, "c.md", "", cut("pump", &[]));
    writer.commit(Revision(2)).unwrap();
    assert_eq!(world.paths("pump"), ["c.md"]);
}

#[test]
fn a_damaged_or_foreign_index_starts_again() {
    type Damage = fn(&Path);
    let damages: [(&str, Damage); 5] = [
        ("meta.json", |file| fs::write(file, "{").unwrap()),
        ("meta.json", |file| {
            fs::write(file, fs::read_to_string(file).unwrap().replace("lantai-", "earlier-")).unwrap()
        }),
        (".idx", |file| fs::remove_file(file).unwrap()),
        (".store", |file| fs::write(file, "").unwrap()),
        (".term", |file| fs::write(file, [7; 300]).unwrap()),
    ];
    for (suffix, damage) in damages {
        let mut world = World::of(&[("a.md", "", "pump")]);
        world.index = TenantIndex::open(world.folder.path()).unwrap();
        assert_eq!(world.index.position(), Revision(1));
        damage(&files(world.folder.path()).find(|file| file.to_string_lossy().ends_with(suffix)).unwrap());
        world.index = TenantIndex::open(world.folder.path()).unwrap();
        assert_eq!(world.index.position(), Revision(0), "{suffix}");
        assert!(world.paths("pump").is_empty());
    }
}

#[test]
fn a_writer_recreates_a_folder_lost_while_open() {
    let world = World::of(&[("a.md", "", "pump")]);
    fs::remove_dir_all(world.folder.path()).unwrap();
    let _writer = world.writer();
    assert_eq!(world.index.position(), Revision(0));
}

#[test]
fn a_purge_leaves_no_file_with_removed_text() {
    let mut world = World::new();
    let mut writer = world.writer();
    // Enough commits to start a merge, and enough survivors that the deletion alone starts none.
    for round in 0..9 {
        for copy in 0..5 {
            world.put(&mut writer, &format!("{round}-{copy}.md"), "", cut("pump", &[]));
        }
        if round == 3 {
            world.put(&mut writer, "secret.md", "", cut("zqxjkvw", &[]));
        }
        writer.commit(Revision(round)).unwrap();
    }
    drop(writer);
    let mut writer = world.writer();
    writer.remove(world.entries["secret.md"].id);
    writer.remove(DocumentId::random());
    writer.commit(Revision(20)).unwrap();
    assert!(any_file_holds(world.folder.path(), "zqxjkvw"), "the check could not fail");

    writer.purge().unwrap();
    assert!(!any_file_holds(world.folder.path(), "zqxjkvw"));
    assert_eq!(TenantIndex::open(world.folder.path()).unwrap().position(), Revision(20));
    world.put(&mut writer, "later.md", "", cut("pump", &[]));
    writer.commit(Revision(21)).unwrap();
    assert_eq!(world.paths("pump").len(), 46);
}

#[test]
fn tidying_merges_small_segments_and_keeps_the_position() {
    let mut world = World::new();
    let mut writer = world.writer();
    for (revision, path) in (1..).zip(["a.md", "b.md", "c.md"]) {
        world.put(&mut writer, path, "", cut("pump", &[]));
        writer.commit(Revision(revision)).unwrap();
    }
    let before = world.search("pump");
    assert!(writer.tidy().unwrap());
    drop(writer);
    assert!(!world.writer().tidy().unwrap());
    assert_eq!((world.index.position(), world.search("pump")), (Revision(3), before));
}

#[test]
fn a_file_of_passages_too_large_to_be_mapped_is_read() {
    let mut world = World::new();
    let mut writer = world.writer();
    let text = format!("{}\n\npump", format!("{} valve\n\n", "-".repeat(1000)).repeat(2500));
    world.put(&mut writer, "a.md", "", cut(&text, &[]));
    writer.commit(Revision(1)).unwrap();
    assert!(world.search("pump").hits[0].passage.text.ends_with("pump"));
}
