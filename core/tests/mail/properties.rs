//! Generated and real mails are sound.

use fumehood_fixtures::generated::{Choices, bytes, mail, misnesting, soup};
use fumehood_fixtures::{corpus, proptest_config};
use proptest::prelude::*;

use crate::soundness::assert_sound;

proptest! {
    #![proptest_config(proptest_config(1500))]

    #[test]
    fn generated_mails_are_sound(bytes in bytes(200)) {
        for write in [mail, misnesting, soup] {
            assert_sound(&write(&mut Choices::new(&bytes)));
        }
    }
}

#[test]
#[ignore = "needs FUMEHOOD_CORPUS"]
fn the_corpus_is_sound() {
    for row in corpus::mails().into_iter().chain(corpus::parser_tests()) {
        assert_sound(&row.html);
    }
}
