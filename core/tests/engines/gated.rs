//! Under any policy, the gate admits what our engines give it, and a page reads that back.

use fumehood_core::Engine;
use fumehood_fixtures::generated::{
    Choices, article, bytes, figure, katex, mail, misnesting, soup, tidy,
};
use fumehood_fixtures::{page, proptest_config};
use proptest::collection::vec;
use proptest::proptest;

use crate::properties::{any_options, unhurried};

const BODIES_PER_POLICY: usize = 20;

proptest! {
    #![proptest_config(proptest_config(100))]

    #[test]
    fn a_page_reads_back_every_body(settings in vec(0..=u8::MAX, 64), bodies in vec(bytes(120), BODIES_PER_POLICY)) {
        let choices = &mut Choices::new(&settings);
        let engine = choices.pick(&[Engine::Auto, Engine::Auto, Engine::Tree]);
        let context = any_options::context(choices);
        let sanitizer = unhurried(&any_options::policy(choices)).with_engine(engine);
        for bytes in &bodies {
            let choices = &mut Choices::new(bytes);
            // Repeats reach the limits on depth.
            let (repeats, cut) = (choices.pick(&[1, 1, 1, 1, 1, 1, 2, 30]), choices.below(40));
            let raw = choices.pick(&[soup, soup, misnesting, tidy, article, mail, figure, katex])(choices).repeat(repeats);
            let html = sanitizer.clean_with(&raw, &context);
            let html = html.unwrap_or_else(|refusal| panic!("{refusal}: {raw:?}\n{sanitizer:?}\n{context:?}"));
            let html = if cut < 4 { html.excerpt(cut * 5).html().clone() } else { html };
            assert_eq!(page::mutation(html.as_str()), None, "{raw:?}\n{html}\n{sanitizer:?}");
        }
    }
}
