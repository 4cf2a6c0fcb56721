//! The page's files, which are part of the binary.

use axum::http::{StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};

use crate::games::registry::GAMES;

macro_rules! embedded {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("page/", $name)))),*]
    };
}

const FILES: &[(&str, &str)] = embedded![
    "index.html",
    "icon.svg",
    "page.css",
    "board.css",
    "api.js",
    "board.js",
    "controls.js",
    "dom.js",
    "evaluation.js",
    "files.js",
    "main.js",
    "messages.js",
    "panel.js",
    "storage.js",
    "table.js",
    "words.js",
];

pub async fn answer(uri: Uri) -> Response {
    let name = match uri.path() {
        "/" => "index.html",
        path => path.trim_start_matches('/'),
    };
    let Some(content) = content(name) else {
        return (StatusCode::NOT_FOUND, "there is no such page").into_response();
    };
    let kind = match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    ([(header::CONTENT_TYPE, kind)], content).into_response()
}

/// Each game adds its script, a line to `games.js`, and its style to `board.css`.
fn content(name: &str) -> Option<String> {
    let mut pages = GAMES.iter().filter_map(|game| Some((game.names[0], game.page.as_ref()?)));
    let own = FILES.iter().find(|(own, _)| *own == name).map(|file| file.1);
    Some(match name {
        "games.js" => {
            pages.map(|(game, _)| format!("export * as {game} from './{game}.js';\n")).collect()
        }
        "board.css" => own.into_iter().chain(pages.map(|(_, page)| page.style)).collect(),
        _ if let Some(own) = own => own.into(),
        _ => pages.find(|(game, _)| name.strip_suffix(".js") == Some(game))?.1.script.into(),
    })
}
