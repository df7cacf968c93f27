//! Which file a rendered document came from, where Helm or kustomize says so.

use super::{Node, Span, documents};

/// The `# Source:` comments of `helm template`, each with the document that it heads.
pub struct HelmSources<'a>(Vec<(Span, &'a str)>);

impl<'a> HelmSources<'a> {
    pub fn read(text: &'a str) -> Self {
        let source = |chunk: Span| {
            let body = &text[chunk.clone()];
            let mut heading =
                body[documents::separator_length(body)..].lines().skip_while(|line| line.trim().is_empty());
            let file = heading.next()?.strip_prefix("# Source: ")?.trim();
            // People write such a comment too, to say where they copied a manifest from.
            let is_helms =
                !file.contains("://") && ["/templates/", "/crds/"].iter().any(|folder| file.contains(folder));
            is_helms.then_some((chunk, file))
        };
        Self(documents::chunks(text).filter_map(source).collect())
    }

    pub fn at(&self, byte: usize) -> Option<String> {
        let (chunk, file) = self.0[..self.0.partition_point(|(chunk, _)| chunk.start <= byte)].last()?;
        (byte <= chunk.end).then(|| (*file).to_owned())
    }
}

/// From the annotations of kustomize, and of the tools that follow it. A path starts at the kustomization's folder.
pub fn annotated(object: Node) -> Option<String> {
    let annotations = object.at("metadata.annotations");
    let Some(origin) = annotations.get("config.kubernetes.io/origin").str() else {
        let paths = ["internal.config.kubernetes.io/path", "config.kubernetes.io/path"];
        return paths.into_iter().find_map(|key| annotations.get(key).str()).map(str::to_owned);
    };
    let field = |name: &str| {
        let value = origin.lines().take(20).find_map(|line| line.strip_prefix(name)?.strip_prefix(": "))?;
        Some(value.trim().trim_matches(['"', '\'']))
    };
    let path = field("path").or_else(|| field("configuredIn"))?;
    Some(field("repo").map_or_else(|| path.to_owned(), |repository| format!("{repository}//{path}")))
}
