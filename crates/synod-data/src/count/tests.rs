//! Every path of the engine against counting row by row.

use std::collections::BTreeMap;

use rand::RngExt;
use rand::seq::SliceRandom;

use crate::{Column, Counter, DataError, GAP, Index, Table, Variable, random_stream};

/// Skewed columns, so that one split has both large and tiny cells. Every third has gaps.
fn skewed_table(rows: usize, state_counts: &[usize]) -> Table {
    let columns = state_counts.iter().enumerate().map(|(number, &states)| {
        let mut rng = random_stream(rows as u64, "table", number);
        let mut draw = || match number % 3 == 2 && rng.random_bool(0.1) {
            true => GAP,
            false => (rng.random::<f64>().powi(6) * states as f64) as u8,
        };
        let variable =
            Variable::new(format!("x{number}"), (0..states).map(|state| state.to_string()))
                .unwrap();
        Column::categorical(variable, (0..rows).map(|_| draw()).collect()).unwrap()
    });
    Table::new(columns.collect()).unwrap()
}

fn check(table: &Table, rows: &[usize], index: &Index) {
    let codes = table.codes().unwrap();
    let mut rng = random_stream(2, "queries", 0);
    let mut counter = Counter::new(index);
    let mut variables: Vec<_> = (0..codes.len()).collect();
    for _ in 0..40 {
        // Shuffling only a tail exercises the reuse of earlier splits.
        variables[rng.random_range(0..codes.len())..].shuffle(&mut rng);
        let depth = rng.random_range(0..codes.len());
        let (split_by, counted) = (&variables[..depth], variables[depth]);
        let states = index.state_count(counted);

        let mut expected = BTreeMap::<Vec<u8>, Vec<u32>>::new();
        for &row in rows {
            let key: Vec<_> = split_by.iter().map(|&variable| codes[variable][row]).collect();
            if !key.contains(&GAP) {
                let counts = expected.entry(key).or_insert_with(|| vec![0; states]);
                let code = codes[counted][row];
                if code != GAP {
                    counts[usize::from(code)] += 1;
                }
            }
        }
        let tally = counter.tally(split_by, counted);
        assert!(tally.cells().eq(expected.values().map(Vec::as_slice)));
        let keys: Vec<_> = expected.keys().map(|key| &key[..depth.saturating_sub(1)]).collect();
        let sizes = tally.strata().map(|stratum| stratum.cells().count()).filter(|&size| size > 0);
        assert!(sizes.eq(keys.chunk_by(|a, b| a == b).map(<[_]>::len)));

        if depth < 3 {
            let full = counter.contingency_table(&variables[..=depth]).unwrap();
            for (key, counts) in &expected {
                let place = key
                    .iter()
                    .zip(split_by)
                    .fold(0, |place, (&code, &v)| place * index.state_count(v) + usize::from(code));
                assert_eq!(&full[place * states..][..states], counts);
            }
            assert_eq!(full.iter().sum::<u32>(), expected.values().flatten().sum());
        }
    }
}

#[test]
fn counts_equal_counting_row_by_row() {
    for rows in [0, 1, 63, 64, 65, 150, 250, 700, 9000] {
        let table = skewed_table(rows, &[2, 3, 4, 1, 40, 255, 12, 2]);
        check(&table, &(0..rows).collect::<Vec<_>>(), &Index::new(&table));
    }
}

#[test]
fn collapsed_resamples_count_their_repeats() {
    for state_counts in [&[2, 3, 4, 30, 2][..], &[9; 45]] {
        let table = skewed_table(1500, state_counts);
        let mut rng = random_stream(3, "resample", 0);
        let rows: Vec<_> = (0..9000).map(|_| rng.random_range(0..1500)).collect();
        let index = Index::of_rows(&table, &rows);
        assert!(index.planes.len() > 1, "the rows should have been collapsed");
        check(&table, &rows, &index);
    }
}

#[test]
fn a_huge_family_is_tallied_but_never_listed() {
    let table = skewed_table(100, &[200; 31]);
    let index = Index::new(&table);
    let family: Vec<_> = (0..31).collect();
    let mut counter = Counter::new(&index);
    let codes = table.codes().unwrap();
    let complete = (0..100).filter(|&row| codes.iter().all(|column| column[row] != GAP)).count();
    assert_eq!(counter.tally(&family[..30], 30).cells().flatten().sum::<u32>() as usize, complete);
    assert!(matches!(counter.contingency_table(&family), Err(DataError::TableTooLarge { .. })));
}

#[test]
fn kept_products_give_the_regressions_of_the_rows() {
    let mut rng = random_stream(1, "test", 0);
    let mut draw = |limit: u8| if rng.random_bool(0.1) { GAP } else { rng.random_range(0..limit) };
    let mut columns = Vec::new();
    for name in ["a", "b"] {
        let variable = Variable::new(name, ["x", "y", "z"]).unwrap();
        let codes = (0..700).map(|_| draw(3)).collect();
        columns.push(Column::categorical(variable, codes).unwrap());
    }
    for number in 0..30 {
        let to_number = |code: u8| if code == GAP { f64::NAN } else { code.into() };
        let values = (0..700).map(|_| to_number(draw(200))).collect();
        columns.push(Column::numeric(format!("n{number}"), values).unwrap());
    }
    // Past 24 numeric columns nothing is kept, and the rows are read each time.
    let [kept, read] =
        [6, 32].map(|width| Index::new(&Table::new(columns[..width].to_vec()).unwrap()));
    for split_by in [&[][..], &[0], &[0, 1], &[1, 0]] {
        let [kept, read] =
            [&kept, &read].map(|index| Counter::new(index).moments(split_by, &[5, 2, 4]));
        for (kept, read) in [(kept.coarser(), read.coarser()), (kept, read)] {
            let (kept, read) = (kept.regress(2, 2), read.regress(2, 2));
            assert_eq!((kept.cells(), kept.rows()), (read.cells(), read.rows()));
            assert!((kept.ln_likelihood().unwrap() - read.ln_likelihood().unwrap()).abs() < 1e-8);
        }
    }
}

#[test]
fn counting_all_at_once_equals_counting_one_by_one() {
    for (rows, columns) in [(700, 50), (3000, 9), (30_000, 7)] {
        let table =
            skewed_table(rows, &(0..columns).map(|column| 2 + column % 3).collect::<Vec<_>>());
        let mut alone = Index::new(&table);
        let mut together = alone.clone();
        alone.indicator_chunks = None;
        for level in [fearless_simd::Level::new(), fearless_simd::Level::baseline()] {
            together.simd_level = level;
            let (mut one, mut all) = (Counter::new(&alone), Counter::new(&together));
            for split_by in [&[1][..], &[1, 2], &[0, 1], &[1, 2, 3, 4, 5]] {
                all.foresee(split_by, 1_000_000);
                for variable in 0..columns {
                    let expected = one.tally(split_by, variable);
                    assert!(all.tally(split_by, variable).cells().eq(expected.cells()));
                }
            }
        }
        assert!(together.indicators.get().is_some());
    }
}
