use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{Table, TextFile};

/// The rows of a table that has the columns `a` and `b`, with `|` between their cells.
fn read(text: &str) -> Result<Vec<String>, String> {
    let file = TextFile::built_in("f", text);
    let table = Table::with_columns(&file, &["a", "b"]).map_err(|error| error.to_string())?;
    let mut rows = Vec::new();
    let outcome = table.for_each_row(|row| {
        let cells: Vec<&str> = (0..table.header.len()).map(|column| row.cell(column)).collect();
        rows.push(cells.join("|"));
        Ok(())
    });
    outcome.map(|()| rows).map_err(|error| error.to_string())
}

#[test]
fn quotes_are_read_with_or_without_spaces_around_them() {
    let cases = [
        ("1, \"x, y\",z", "1|x, y|z"),
        ("\"1\" ,x,\t\"y\" ", "1|x|y"),
        ("1,\"say \"\"hi\"\"\",\"\"", "1|say \"hi\"|"),
        ("1,5\" disk,z", "1|5\" disk|z"),
        ("1,x,\"two\nlines\"", "1|x|two\nlines"),
        ("1,x,\"Dear Ann,\n\nwell done\"", "1|x|Dear Ann,\n\nwell done"),
    ];
    for (written, row) in cases {
        assert_eq!(read(&format!("a,b,c\n{written}\n2,3,4")).unwrap(), [row, "2|3|4"]);
    }
}

#[test]
fn a_stray_quote_is_refused_with_its_line() {
    let cases = [
        "1,2,\"x\n3,4,y\n",
        "1,2,\"x",
        "1,\"2\"x,y\n",
        "1,2,\"x\n3,4,\"y\"\n",
        "1,2,\"x\n3,4,y\n5,6,z\"\n",
        "1,2,\"x\n3,4\"\n",
        "\"1,2,x\n3\",4,y\n",
    ];
    for rows in cases {
        let error = read(&format!("a,b,c\n\n{rows}")).unwrap_err();
        assert!(error.starts_with("f, line 3: ") && error.contains("quote"), "{rows}: {error}");
    }
}

#[test]
fn two_stray_quotes_in_a_single_column_are_refused() {
    let file = TextFile::built_in("f", "id\n\"1\n2\n3\"\n");
    let table = Table::with_any_column(&file, &["id"], "ids").unwrap();
    let error = table.for_each_row(|_| Ok(())).unwrap_err();
    assert!(error.to_string().starts_with("f, line 2: a quote"));
}

#[test]
fn empty_columns_do_not_hide_the_separator() {
    let file = TextFile::built_in("f", "id;;\n7;;\n");
    assert_eq!(Table::with_any_column(&file, &["id"], "ids").unwrap().separator, b';');
}

#[test]
fn a_cell_is_located_even_in_a_short_row() {
    let file = TextFile::built_in("f", "title\na;b;c\n\n\"é;\";2; \"3\" \n4\n");
    let table = Table::with_columns(&file, &["a", "b"]).unwrap();
    let mut found = Vec::new();
    let outcome = table.for_each_row(|row| {
        found.push((row.cell_range(2), row.missing_separators(2)));
        Ok(())
    });
    assert_eq!(outcome, Ok(()));
    assert_eq!(found, [(21..26, 0), (28..28, 2)]);
    assert_eq!(&file.text[21..26], " \"3\" ");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn what_the_csv_crate_writes_is_read_back(
        rows in prop::collection::vec(["x[é,;\" ]{0,4}y", "[z,\"]{0,3}"], 0..5),
    ) {
        let mut writer = csv::Writer::from_writer(b"a,b\n".to_vec());
        for row in &rows {
            writer.write_record(row).unwrap();
        }
        let written = String::from_utf8(writer.into_inner().unwrap()).unwrap();
        let expected: Vec<String> = rows.iter().map(|row| row.join("|")).collect();
        prop_assert_eq!(read(&written), Ok(expected));
    }

    #[test]
    fn stray_quotes_never_lose_a_row_in_silence(
        places in prop::collection::vec(0..24_usize, 1..4),
    ) {
        let mut rows = "1,2,x\n".repeat(4);
        for place in places {
            rows.insert(place, '"');
        }
        if let Ok(found) = read(&format!("a,b,c\n{rows}")) {
            prop_assert_eq!(found.len(), 4, "{}", rows);
        }
    }
}
