use fumehood_core::clean;

use crate::article;

#[test]
fn the_lead_image_has_its_url_description_and_size_as_plain_values() {
    let html = article("<p>Hi<img src='/a?b&amp;c' alt='\"A\" <b>' width=640px height=50%>");
    let image = html.lead_image().unwrap();
    assert_eq!((image.url(), image.alt()), ("/a?b&c", "\"A\" <b>"));
    assert_eq!((image.width(), image.height()), (Some(640), None));
}

#[test]
fn furniture_is_passed_over() {
    for furniture in [
        "<img>",
        "<img src=''>",
        "<img src=a.gif width=1 height=1>",
        "<img src=a.png height=24>",
        "<img src=a.png alt=🍞>",
        "<img src=mailto:a@example.org>",
        "<img src=https://secure.gravatar.com/a width=96>",
        "<img src=https://stats.example.net/b.gif?id=1>",
        "<img src=/Icons/rss.png>",
    ] {
        assert_eq!(clean(furniture).unwrap().lead_image(), None, "{furniture}");
        let html = clean(&format!("{furniture}<img src=b.jpg><img src=c.jpg>")).unwrap();
        assert_eq!(html.lead_image().unwrap().url(), "b.jpg");
    }
}

#[test]
fn a_picture_is_found_wherever_its_url_stands() {
    for (raw, url) in [
        ("<img src=blank.gif data-src=a.jpg>", "a.jpg"),
        ("<img srcset='a.jpg, b.jpg 2x'>", "a.jpg"),
        ("<video src=a.mp4 poster=a.jpg></video>", "a.jpg"),
        ("<img src=/pixel-art.png width=10%>", "/pixel-art.png"),
        ("<img src=/icons/all.png width=800>", "/icons/all.png"),
        (
            "<img src=data:image/gif;base64,R0lG><img src=a.jpg>",
            "a.jpg",
        ),
    ] {
        assert_eq!(article(raw).lead_image().unwrap().url(), url, "{raw}");
    }
}
