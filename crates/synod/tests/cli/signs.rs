//! The definitions of a target's states by their signs.

use serde_json::{Value, json};
use synod_testkit::assert_close;

use crate::{Desk, list, number};

/// Six experts rate 120 items. Half of the acne has pustules, all psoriasis and a tenth of the rest has scale,
/// and a scar is rare in all. Only warts are asked for their depth, and the last two experts swap where they
/// see an itch.
fn planted_ratings() -> String {
    let yes_if = |holds: bool| if holds { "yes" } else { "no" };
    let mut ratings = "expert,item,diagnosis,pustule,scale,scar,itch,depth\n".to_owned();
    for expert in 0..6 {
        for item in 0..120 {
            let diagnosis = ["acne", "psoriasis", "wart"][item / 40];
            let pustule = yes_if(diagnosis == "acne" && item % 2 == 0);
            let scale = yes_if(diagnosis == "psoriasis" || item % 10 == 0);
            let scar = yes_if(item % 40 == 1);
            let itch = yes_if((diagnosis == "wart") == (expert < 4));
            let depth = if diagnosis == "wart" { ["deep", "flat"][item % 2] } else { "" };
            ratings +=
                &format!("e{expert},{item},{diagnosis},{pustule},{scale},{scar},{itch},{depth}\n");
        }
    }
    ratings
}

fn answers(signs: &Value) -> Vec<String> {
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    list(signs).iter().map(|sign| text(&sign["variable"]) + "=" + &text(&sign["state"])).collect()
}

#[test]
fn a_class_is_defined_by_what_sets_it_apart() {
    let desk = Desk::new();
    desk.write("r.csv", planted_ratings());
    desk.write("s.toml", "variables.depth.applies_when = { diagnosis = 'wart' }");
    let result = desk.json(
        "panel r.csv --expert expert --item item --study s.toml --target diagnosis --clusters 2",
    );
    let states = &result["target"]["states"];

    let acne = &states["acne"];
    assert_eq!(answers(&acne["signs"]), ["pustule=yes", "scale=no", "itch=no"]);
    assert_close(number(&acne["signs"][0]["information"]), 0.5 * libm::log2(3.0), 1e-12);
    let opening = "Where diagnosis is acne, more often pustule is yes (50% against 0% elsewhere), \
                   scale is no (90% against 45%)";
    assert!(acne["sentence"].as_str().unwrap().starts_with(opening), "{acne}");
    assert_eq!(answers(&states["psoriasis"]["signs"])[0], "scale=yes");

    let wart = &states["wart"]["signs"];
    assert_eq!(answers(wart), ["scale=no", "itch=yes", "pustule=no"]);
    assert_eq!((&wart[0]["dissenting"], &wart[1]["dissenting"]), (&json!([]), &json!(["2"])));
}

#[test]
fn networks_give_signs_by_their_probabilities() {
    let desk = Desk::new();
    desk.write(
        "ana.bif",
        "variable a { type discrete [2] { u, v }; }\nvariable b { type discrete [2] { x, y }; }\n\
         probability (a) { table 0.2, 0.8; }\nprobability (b | a) { (u) 0.9, 0.1; (v) 0.3, 0.7; }",
    );
    let signs = &desk.json("panel --networks ana.bif --target a")["target"]["states"]["u"]["signs"];
    assert_eq!(answers(signs), ["b=x"]);
    assert_close(number(&signs[0]["inside"]), 0.9, 0.02);
    assert_close(number(&signs[0]["outside"]), 0.3, 0.02);
}
