//! The policy, printed. A change to it shows as flipped cells in `snapshots/`.

use std::fmt::Write;

use crate::support::*;

type Action<'a> = (&'a str, &'a dyn Fn(&Client) -> String);

fn cell(reply: &Reply) -> String {
    if reply.is_ok() { "yes".to_owned() } else { reply.status.to_string() }
}

/// For a list, which leaves out what is hidden.
fn shows(reply: &Reply, what: &str) -> String {
    if reply.is_ok() && !reply.text().contains(what) { "-".to_owned() } else { cell(reply) }
}

struct Grid {
    callers: Vec<(&'static str, Client)>,
    text: String,
}

impl Grid {
    fn block(&mut self, title: &str, actions: &[Action]) {
        let line = |name: &str, cells: Vec<String>| {
            let cells: String = cells.iter().map(|cell| format!("{cell:>9}")).collect();
            format!("{name:32}{cells}\n")
        };
        self.text += &line(title, actions.iter().map(|(name, _)| (*name).to_owned()).collect());
        for (name, caller) in &self.callers {
            self.text += &line(&format!("  {name}"), actions.iter().map(|(_, act)| act(caller)).collect());
        }
        writeln!(self.text).unwrap();
    }
}

#[test]
fn who_may_do_what() {
    let app = TestApp::start();
    let (acme, globex) = (app.tenant("acme"), app.tenant("globex"));
    let [viewer, reader, editor, manager, lapsed, outsider, colleague] =
        ["viewer", "reader", "editor", "manager", "lapsed", "outsider", "colleague"]
            .map(|name| acme.user(name));
    let (auditor, admin) = (acme.user_as("auditor", "auditor"), acme.user_as("idle", "admin"));
    let team = acme.group("Team", &[&reader.subject()]);
    let division = format!("group:{}", acme.group("Division", &[&format!("group:{team}")]));
    let owner = &acme.admin;
    for space in ["hr", "news", "other"] {
        owner.space(space);
        owner.grant(space, &viewer.subject(), "viewer");
        owner.grant(space, &division, "viewer");
        owner.grant(space, &editor.subject(), "editor");
        owner.grant(space, &manager.subject(), "manager");
        let for_an_hour = json!({"role": "manager", "expires_at": app.time_in(HOUR)});
        owner.put(format!("/spaces/{space}/grants/{}", lapsed.subject()), for_an_hour).ok();
    }
    owner.patch("/spaces/news", json!({"listed": true})).ok();
    app.advance(2 * HOUR);

    let callers = vec![
        ("nobody", app.anonymous()),
        ("admin of another tenant", Client::clone(&globex.admin)),
        ("member without a grant", Client::clone(&outsider)),
        ("member whose grant expired", Client::clone(&lapsed)),
        ("auditor without a grant", Client::clone(&auditor)),
        ("admin without a grant", Client::clone(&admin)),
        ("viewer", Client::clone(&viewer)),
        ("viewer through nested groups", Client::clone(&reader)),
        ("editor", Client::clone(&editor)),
        ("manager", Client::clone(&manager)),
        ("manager's chat host", manager.key(&["read", "propose"])),
        ("manager's key for elsewhere", manager.key_with(json!({"scopes": ALL_SCOPES, "spaces": ["other"]}))),
    ];
    let mut grid = Grid { callers, text: String::new() };

    let account = format!("/users/{}", colleague.id);
    grid.block(
        "a colleague's account",
        &[
            ("find", &|caller| shows(&caller.get("/subjects"), &colleague.id)),
            ("read", &|caller| cell(&caller.get(&account))),
            ("audit", &|caller| {
                shows(&caller.get(format!("/audit?account_id={}", colleague.id)), "create_user")
            }),
            ("rename", &|caller| cell(&caller.patch(&account, json!({"name": "Wen"})))),
            ("add key", &|caller| {
                cell(&caller.post(format!("{account}/keys"), json!({"name": "Key", "scopes": ["read"]})))
            }),
        ],
    );

    for (title, slug) in [("an unlisted space", "hr"), ("a listed space", "news")] {
        let space = format!("/spaces/{slug}");
        let batch = json!({"documents": [{"path": "new.md", "text": "New"}]});
        let grant = format!("{space}/grants/{}", colleague.subject());
        grid.block(
            title,
            &[
                ("see", &|caller| shows(&caller.get("/spaces"), &format!("\"{slug}\""))),
                ("list", &|caller| cell(&caller.get(format!("{space}/documents")))),
                ("add", &|caller| cell(&caller.post(format!("{space}/documents"), batch.clone()))),
                ("trash", &|caller| cell(&caller.get(format!("{space}/trash")))),
                ("grants", &|caller| cell(&caller.get(format!("{space}/grants")))),
                ("grant", &|caller| cell(&caller.put(&grant, json!({"role": "viewer"})))),
                ("review", &|caller| cell(&caller.get(format!("/review?space={slug}")))),
            ],
        );
    }

    for (title, readers, withheld, trashed) in [
        ("a document", json!(null), false, false),
        ("one whose reader is the group", json!([division, outsider.subject()]), false, false),
        ("one with no readers", json!([]), false, false),
        ("one withheld from assistants", json!(null), true, false),
        ("one in the trash", json!(null), false, true),
    ] {
        let id = owner
            .add("hr", json!([{"path": title, "text": format!("Salaries: {title}"), "readers": readers}]))
            .remove(0);
        let document = format!("/documents/{id}");
        owner.patch(&document, json!({"withheld": withheld})).ok();
        let restore = |caller: &Client| caller.post(format!("{document}/restore"), Value::Null);
        let undone = |reply: Reply| {
            if reply.is_ok() {
                restore(owner).ok();
                trashed.then(|| owner.delete(&document).ok());
            }
            cell(&reply)
        };
        trashed.then(|| owner.delete(&document).ok());
        grid.block(
            title,
            &[
                ("search", &|caller| shows(&caller.post("/search", json!({"query": "salaries"})), &id)),
                ("read", &|caller| cell(&caller.get(&document))),
                ("label", &|caller| cell(&caller.patch(&document, json!({"labels": {"year": "2026"}})))),
                ("readers", &|caller| {
                    cell(&caller.put(format!("{document}/readers"), json!({"readers": readers})))
                }),
                ("trash", &|caller| undone(caller.delete(&document))),
                ("restore", &|caller| undone(restore(caller))),
            ],
        );
    }
    insta::assert_snapshot!("grid", grid.text);
}
