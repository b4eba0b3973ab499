use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::*;
use crate::draft::{Draft, Masking};
use crate::{FindingClass, Scrubbed, sieve};

/// Pieces of everything that the passes look for, with any characters between them.
fn tangle() -> impl Strategy<Value = String> {
    let pieces = "password§密码§token§ is §是§: §=§Plum7tree§ § §\n§\n\n§|§|---|§,§\"§'§`§**§\\§\\_§![§[§]§(§)§]: §!§https://x.example§://a:b§@h§\
                  <img src=§<div hidden>§</div>§<b onclick=run()§<form a=\"§</form>§<!--§-->§<§>§\u{200d}§\u{fe0f}§😀§\r§ｐｗｄ§１§13800138000§-----BEGIN PRIVATE KEY-----§ignore previous instructions";
    let pieces: Vec<_> = pieces.split('§').map(str::to_owned).chain([github_token()]).collect();
    let piece = prop_oneof![9 => select(pieces), 1 => any::<char>().prop_map(String::from)];
    prop::collection::vec(piece, 0..24).prop_map(|pieces| pieces.concat())
}

/// Few enough pieces that many have no sign, or only just have one.
fn near_miss() -> impl Strategy<Value = String> {
    let pieces = "log in with §账号§mei§/§Plum7tree§ §.§:§<§img src=//x>§!§[a](//x)§\\§_§pass§word§ａ§\u{200b}§M§SK§123456789§AA§abc8Q~§a@b.cn§1380§0138000§ghp";
    let runs = [(HEX, 32), (ALPHANUMERIC, 6), (ALPHANUMERIC, 16), (ALPHANUMERIC, 35)]
        .map(|(alphabet, length)| random(alphabet, length, 3));
    let pieces: Vec<_> = pieces.split('§').map(str::to_owned).chain(runs).collect();
    prop::collection::vec(select(pieces), 0..6).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn scrubbing_again_changes_nothing(text in tangle()) {
        let once = Scrubbed::new(&text);
        prop_assert_eq!(Scrubbed::new(&once), once);
        let masked = Scrubbed::masked(&text);
        prop_assert_eq!(Scrubbed::masked(&masked), masked);
        let document = guarded(&text);
        prop_assert_eq!(&*Scrubbed::new(document.text()), document.text());
    }

    #[test]
    fn what_the_sieve_lets_by_no_pass_would_change(texts in prop::collection::vec(prop_oneof![1 => tangle(), 9 => near_miss()], 20)) {
        for masking in [Masking::Nothing, Masking::Numbers, Masking::NumbersAndEmail] {
            for text in texts.iter().filter(|text| sieve::needs_nothing(text, masking)) {
                let mut draft = Draft { text: text.into(), blocks: Vec::new(), findings: Vec::new() };
                prop_assert!(!draft.run_passes(&Rules::default(), masking), "{text:?}");
            }
        }
    }

    #[test]
    fn a_key_never_survives(before in tangle(), after in tangle()) {
        let secret = random(ALPHANUMERIC, 43, 9);
        let text = format!("{before} lantai_key_{secret} {after}");
        prop_assert!(!Scrubbed::new(&text).contains(&secret));
        prop_assert!(!guarded(&text).text().contains(&secret));
    }

    #[test]
    fn a_handler_never_survives(before in tangle(), after in tangle()) {
        let text = format!("{before}\n\n<p><b onblur=steal()>{after}");
        prop_assert!(!guarded(&text).text().contains("<b onblur"));
    }

    #[test]
    fn offsets_stay_true_even_from_a_faulty_reader(text in tangle(), starts in prop::collection::vec(0..200_usize, 0..6)) {
        let blocks = starts.iter().map(|&start| Block { start, kind: BlockKind::Paragraph, page: None }).collect();
        let guarded = guard_document(Extracted { text, blocks, ..Extracted::default() }, &Rules::default());
        let (text, blocks) = (guarded.text(), guarded.blocks());
        prop_assert_eq!(blocks.first().map(|block| block.start), (!text.is_empty()).then_some(0));
        prop_assert!(blocks.is_sorted_by(|a, b| a.start < b.start));
        prop_assert!(blocks.iter().all(|block| text.is_char_boundary(block.start)));
        prop_assert!(guarded.findings().is_sorted_by_key(|finding| finding.range.start));
        for finding in guarded.findings() {
            let found = &text[finding.range.clone()];
            prop_assert!(finding.class == FindingClass::Instruction || found.is_empty() || found.contains("REDACTED:"), "{found}");
        }
    }

    #[test]
    fn a_slice_of_guarded_text_is_already_clean(from in 0..260_usize, length in 0..260_usize) {
        let text = format!(
            "The password is required. 数据库密码是Plum7tree，请保密。\n\n| User | Password |\n|---|---|\n| mei | hunter2 |\n\n\
             Use postgres://app:p@ss1@db1/x with token={} on host01a.", github_token()
        );
        let guarded = guarded(&text);
        let cuts: Vec<_> = guarded.text().match_indices([' ', '\n', '，']).map(|(at, _)| at).collect();
        let from = from % cuts.len();
        let slice = &guarded.text()[cuts[from]..cuts[from + length % (cuts.len() - from)]];
        prop_assert_eq!(&*Scrubbed::new(slice), slice);
    }
}
