//! Masks the usual forms of a credential in free text.

use std::sync::LazyLock;

use regex::Regex;

/// In quotes, or up to the next separator.
const VALUE: &str = r#"(?:\\?"[^"\n]*"|'[^'\n]*'|[^\s&"']+)"#;
/// The end of a name whose value is never prose.
const PASSWORD: &str = "(?:passw(?:or)?d|passphrase|pwd|(?:api|access|account|private|secret)[_-]?key(?:[_-]?id)?)";
/// Errors also use these as plain words, as in "cannot fetch token: timed out".
const TOKEN: &str = "(?:token|secret|credentials?|signature)";

/// The first group of each is the text before the credential, which stays.
static FORMS: LazyLock<Vec<Regex>> = LazyLock::new(|| {
    let forms = [
        r"(?s)()-----BEGIN [A-Z ]*PRIVATE KEY-----.*?(?:-----END [A-Z ]*-----|$)".to_owned(),
        r#"(?i)(authorization\\?["']?(?:=|: ?)[\[\\"']*(?:[a-z]+ )?)[^\s"'\]]+"#.to_owned(),
        r#"(Bearer )[^\s"'\]]+"#.to_owned(),
        format!("(?i)((?:{PASSWORD}|{TOKEN}|[?&](?:sig|key))=){VALUE}"),
        format!(r#"(?i)((?:{PASSWORD}|[_-]{TOKEN}): ?|(?:{PASSWORD}|{TOKEN})\\?["']: ?){VALUE}"#),
        format!(r#"((?i:{TOKEN}): ?)[a-z]*[A-Z0-9_][^\s"']*"#),
        format!("(?i)(--[a-z-]*(?:{PASSWORD}|{TOKEN}) ){VALUE}"),
        // JSON web tokens, and tokens whose issuer marks them with a prefix.
        r"(^|[^A-Za-z0-9_-])(?:eyJ|gh[pousr]_|github_pat_|glpat-|hf_|xox[a-z]-|AKIA|ASIA|AIza|ya29\.|sk-)[A-Za-z0-9_.-]{16,}"
            .to_owned(),
    ];
    forms.iter().map(|form| Regex::new(form).expect("the pattern is valid")).collect()
});

/// The user and password of a URL, or of a Go driver's `user:password@tcp(host)`.
static USER_INFO: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(://)[^\s/]+(@)|[^\s:]+:\S+(@tcp\()").expect("the pattern is valid"));

pub fn masked(text: &str) -> String {
    let text = USER_INFO.replace_all(text, "${1}(masked)${2}${3}").into_owned();
    FORMS.iter().fold(text, |text, form| form.replace_all(&text, "${1}(masked)").into_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_credential_goes_and_the_text_around_it_stays() {
        for form in [
            "https://bob:HIDDEN@git.example/r.git",
            "https://HIDDEN@git.example",
            "postgres://bob:p@HIDDEN@db:5432/x",
            "bob:HIDDEN@tcp(db:3306)/x",
            "https://h/a?x=1&token=HIDDEN&y=2",
            "https://h/a?X-Amz-Credential=HIDDEN&X-Amz-Signature=HIDDEN",
            "https://h/a?sig=HIDDEN",
            "Authorization: Bearer HIDDEN",
            "authorization: basic HIDDEN==",
            "map[Authorization:[token HIDDEN]]",
            "Bearer HIDDEN",
            "AWS_SECRET_ACCESS_KEY=HIDDEN",
            "password='a HIDDEN'",
            "password: hidden",
            "X-Auth-Token: hidden",
            "token: HIDDEN",
            r#"{"token": "hidden"}"#,
            r#"{\"apiKey\":\"hidden\"}"#,
            "--client-secret hidden",
            "ghp_HIDDEN0123456789abcdef",
            "eyJhbGciOiJIUzI1NiJ9.HIDDEN.HIDDEN",
            "-----BEGIN RSA PRIVATE KEY-----\nHIDDEN\n-----END RSA PRIVATE KEY-----",
        ] {
            let text = masked(&format!("before {form} after"));
            assert!(!text.to_lowercase().contains("hidden"), "{text}");
            assert!(text.starts_with("before ") && text.ends_with(" after"), "{text}");
        }
        assert_eq!(masked("https://a:b@h/r?token=c&d=e"), "https://(masked)@h/r?token=(masked)&d=e");
    }

    #[test]
    fn kubernetes_own_messages_stay_whole() {
        for message in [
            r#"secret "registry" not found"#,
            "couldn't find key password in Secret ml/db",
            "failed to authorize: failed to fetch anonymous token: unexpected status: 401 Unauthorized",
            "pull access denied: authorization failed: no basic auth credentials",
            r#"Head "https://registry.example:5000/v2/a@sha256:0123": connection refused"#,
            "exceeded quota: gpus, requested: limits.nvidia.com/gpu=8",
        ] {
            assert_eq!(masked(message), message);
        }
    }
}
