//! Which files are listed and counted but never read.

use std::borrow::Cow;
use std::path::Path;
use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind};

use super::names;
use crate::config::{ConfigError, ConfigString, FilesystemConfig, expand_home};
use crate::content::fold;
use crate::content::secrets::Redaction;
use crate::fs::glob::Glob;

/// Parts of a lower-case absolute path. `$` is the end of the path.
const PRIVATE: &[&str] = &[
    // Environment files and keys.
    "/.envrc$ .env$ /.dev.vars$ /.flaskenv$ .pem$ .key$ .p8$ .p12$ .pfx$ .ppk$ .jks$ .keystore$ .kdbx$ .keytab$",
    "/.ssh/ /.gnupg/ /.password-store/ /keychains/ .keychain$ .keychain-db$ /.local/share/keyrings/ /etc/shadow$ /etc/gshadow$",
    // Logins and package registries.
    "/.netrc$ /_netrc$ /.git-credentials$ /git/credentials$ /.htpasswd$ /.pgpass$ /.my.cnf$ /.mylogin.cnf$ /.npmrc$ /.yarnrc.yml$",
    "/.pypirc$ /pypoetry/auth.toml$ /.cargo/credentials /.gem/credentials$ /composer/auth.json$ /.composer/auth.json$ /.m2/settings",
    "/.gradle/gradle.properties$ /nuget/nuget.config$ /.docker/config.json$ /containers/auth.json$ /.dockercfg$ /huggingface/token$",
    "/huggingface/stored_tokens$ /gh/hosts.yml$ /.config/hub$ /glab-cli/config.yml$ /geoip.conf$",
    "/pip.conf$ /pip.ini$ /.bundle/config$",
    // Histories of shells and database clients, which have passwords typed into commands.
    "/.history$ /.histfile$ /.zhistory$ /fish_history$ /.bash_sessions/ /.zsh_sessions/ consolehost_history.txt$ /.dbshell$",
    "/psql_history$ /.rhistory$ /nushell/history. /atuin/history.db$ /pgcli/history$ /mongosh_repl_history$",
    "/.ipython/profile_default/history.sqlite$ /.local/state/bash/history$ /.local/state/zsh/history$",
    // Application secrets.
    ".tfvars$ .tfvars.json$ /wp-config.php$ /secrets.yml$ /secrets.yaml$ /secrets.json$ /secrets.toml$ /.secrets$",
    ".secrets.yml$ .secrets.yaml$ .secrets.json$ .secrets.toml$ /etc/wireguard/ /token.json$ /tokens.json$ /token.pickle$",
    // Exports of access keys, password managers and browsers. Others are recognised by their content.
    "accesskeys.csv$ accesskey.csv$ credentials.csv$ /rootkey.csv$ passwords.csv$ /logins.csv$ .1pux$ .1pif$",
    // Tokens of command-line tools.
    "/kaggle.json$ /.kaggle/ /.databrickscfg$ /.databricks/token-cache.json$ /.dbt/profiles.yml$ /.snowsql/config$",
    "/.snowflake/ /.fly/config.yml$ /.netlify/config.json$ /.config/netlify/ /preferences/netlify/ /com.vercel.cli/auth.json$",
    "/.wrangler/config/ /.cloudflared/ /.pulumi/credentials.json$ /.railway/config.json$ /.supabase/access-token$",
    "/configstore/firebase-tools.json$ /configstore/snyk.json$ /.config/stripe/ /.sentryclirc$ /ngrok.yml$ /.circleci/cli.yml$",
    "/.config/hcloud/ /.config/linode-cli$ /.config/scw/ /.config/op/ /.doppler/ /.config/argocd/ /helm/repositories.yaml$",
    "/.config/sops/age/ /.aliyun/ /.bluemix/ /.mc/config.json$ /.jfrog/jfrog-cli.conf /.twilio-cli/ /.expo/state.json$",
    "/.config/tea/ /.config/github-cli/ /.config/openstack/ /.cdsapirc$ /.modal.toml$ /.passwd-s3fs$ /.authinfo$ /.msmtprc$",
    // Clouds.
    "/.aws/ /.azure/ /.config/gcloud/ /roaming/gcloud/ /.kube/ /.oci/ /.s3cfg$ /.boto$ /rclone.conf$ /doctl/config.yaml$",
    "/.vault-token$ /.terraformrc$ .tfrc.json$ .tfstate$ .tfstate.backup$ /credentials.json$ /application_default_credentials.json$",
    "/.credentials.json$ kubeconfig$ /k3s.yaml$ /rke2.yaml$ /talosconfig$ /.talos/ /kubernetes/admin.conf$",
    "/kubernetes/super-admin.conf$ /kubernetes/kubelet.conf$ /kubernetes/scheduler.conf$ /kubernetes/controller-manager.conf$",
    // Client configurations, which hold the tokens of other servers.
    "/claude_desktop_config.json$ /.claude.json$ /mcp.json$ /.mcp.json$ /mcp_config.json$ _mcp_settings.json$ /.codex/config.toml$",
    "/.codex/auth.json$ /.gemini/settings.json$ /.gemini/oauth_creds.json$ /github-copilot/ /.config/lookout/ /roaming/lookout/tools.toml$",
    "/.continue/config. /opencode/auth.json$ /.claude/settings.local.json$",
    "/code/user/settings.json$ /.copilot/ /mcp-config.json$ /.config/goose/ /block/goose/ /opencode.json$ /opencode.jsonc$",
    "/.config/opencode/ /opencode/mcp-auth.json$ /zed/settings.json$ /.zed/settings.json$ /zed/settings_backup.json$",
    // Browsers.
    "/login\\data$ /login\\data\\for\\account$ /cookies$ /web\\data$ /local\\state$ /logins.json$ /logins-backup.json$ /key3.db$",
    "/key4.db$ /cookies.sqlite$ /signons.sqlite$ .binarycookies$ /cookies.txt$",
    // These hold the environment and the command line of every process.
    "/environ$ /cmdline$",
];
const PRIVATE_PREFIXES: &[&str] =
    &[".env.", ".env-", ".env_", "id_rsa", "id_dsa", "id_ecdsa", "id_ed25519", "ssh_host_"];
/// Parts of a name, each with the endings that make it a credential file and not source code about one.
const PRIVATE_NAME_PARTS: &[(&str, &[&str])] = &[
    ("kubeconfig", CONFIGURATION_ENDINGS),
    ("kube_config", CONFIGURATION_ENDINGS),
    ("kube-config", CONFIGURATION_ENDINGS),
    ("client_secret", &[".json"]),
    ("bitwarden_", &[".json", ".csv"]),
    ("lastpass", &[".csv"]),
];
/// The empty ending is that of a name with no extension.
const CONFIGURATION_ENDINGS: &[&str] = &["", ".yaml", ".yml", ".json", ".conf", ".txt"];
/// Copies that editors, databases and people make of a file.
const COPY_SUFFIXES: &[&str] = &[
    "~", "#", ".gz", ".bak", ".backup", ".old", ".orig", ".save", ".swp", ".copy", ".tmp", "_old", "_bak", "-journal",
    "-wal",
];
const TEMPLATE_SUFFIXES: &[&str] = &[".example", ".sample", ".template", ".dist", ".pub"];
/// Certificates. One that has a key in it is still caught by its content.
const PUBLIC_NAMES: &[&str] =
    &["cert.pem", "certificate.pem", "chain.pem", "fullchain.pem", "ca.pem", "cacert.pem", "public.pem"];

static PARTS: LazyLock<AhoCorasick> = LazyLock::new(|| build_searcher(list_path_parts()));
/// The directories that any part names.
static DIRECTORY_PARTS: LazyLock<AhoCorasick> = LazyLock::new(|| {
    build_searcher(
        list_path_parts().filter_map(|part| Some(part[..=part.rfind('/').filter(|&index| index > 0)?].into())),
    )
});

fn list_path_parts() -> impl Iterator<Item = String> {
    PRIVATE.iter().flat_map(|line| line.split(' ')).map(|part| part.replace('$', "\0").replace('\\', " "))
}

fn build_searcher(parts: impl Iterator<Item = String>) -> AhoCorasick {
    AhoCorasick::builder()
        .kind(Some(AhoCorasickKind::ContiguousNFA))
        .prefilter(false)
        .build(parts)
        .expect("a short list")
}

#[derive(Clone, Copy, PartialEq)]
pub enum Sensitivity {
    Private,
    /// Named in `public`, so not even its content makes it private.
    Public,
    Unlisted,
}

pub struct PrivacyRules {
    private: Vec<Glob>,
    public: Vec<Glob>,
    /// For files that are not `public`.
    pub redaction: Redaction,
}

impl PrivacyRules {
    pub fn new(
        FilesystemConfig { private, public, directory, redact_secrets, .. }: &FilesystemConfig,
    ) -> Result<Self, ConfigError> {
        let compile = |written: &ConfigString| {
            let expanded = expand_home(Path::new(&written.text));
            let text = to_glob(&expanded);
            let text = text.trim_start_matches("./");
            // A relative glob holds at any depth, and one that names a directory holds for all that is in it.
            let anywhere = if expanded.is_absolute() { "" } else { "**/" };
            let spellings = [format!("{anywhere}{text}"), format!("{anywhere}{}", globset::escape(text))];
            let spellings = spellings.into_iter().chain(canonicalize_glob(&directory.join(&expanded)));
            let forms: Vec<String> = spellings.flat_map(|glob| [format!("{glob}/**"), glob]).collect();
            Glob::from_alternatives(&forms)
                .map_err(|problem| written.build_error(format!("{:?} is not a valid glob: {problem}", written.text)))
        };
        Ok(Self {
            private: private.iter().map(compile).collect::<Result<_, _>>()?,
            public: public.iter().map(compile).collect::<Result<_, _>>()?,
            redaction: if *redact_secrets { Redaction::All } else { Redaction::PrivateKeys },
        })
    }

    /// Classifies a file by its absolute path, so a root inside `.ssh` is private too.
    pub fn classify_path(&self, path: &Path) -> Sensitivity {
        let text = names::with_forward_slashes(path.as_os_str());
        let path = fold::normalize_name(&text);
        match () {
            _ if self.public.iter().any(|glob| glob.matches(&path)) => Sensitivity::Public,
            _ if self.private.iter().any(|glob| glob.matches(&path)) || is_built_in(&path) => Sensitivity::Private,
            _ => Sensitivity::Unlisted,
        }
    }

    /// Whether no rule depends on this directory, so that each of its files can be classified by its name alone.
    pub fn is_name_sufficient_in(&self, directory: &Path) -> bool {
        self.public.is_empty()
            && self.private.is_empty()
            && !DIRECTORY_PARTS
                .is_match(&format!("{}/", fold::normalize_name(&names::with_forward_slashes(directory.as_os_str()))))
    }
}

fn to_glob(path: &Path) -> String {
    names::with_forward_slashes(path.as_os_str()).replace('\\', "/").trim_end_matches('/').into()
}

/// The glob with its links and `..` followed as far as it exists, since files are classified by their real paths.
fn canonicalize_glob(glob: &Path) -> Option<String> {
    let (start, real) = glob.ancestors().find_map(|start| Some((start, dunce::canonicalize(start).ok()?)))?;
    let joined = format!("{}/{}", globset::escape(&to_glob(&real)), to_glob(glob.strip_prefix(start).ok()?));
    Some(joined.trim_end_matches('/').into())
}

/// Without the mark that file managers and browsers put on a copy: `a copy 2.json`, `a - copy.json`, `a (1).json`.
fn strip_copy_mark(path: &str) -> Cow<'_, str> {
    let name_start = path.rfind('/').unwrap_or(0);
    let mark = [" - copy", " copy", " ("].iter().filter_map(|mark| path[name_start..].find(mark)).min();
    let Some((stem, rest)) = mark.map(|mark| path.split_at(name_start + mark)) else { return path.into() };
    let (mark, extension) = rest.split_at(rest.find('.').unwrap_or(rest.len()));
    let is_copy = !mark.replace("copy", "").contains(char::is_alphabetic);
    if is_copy { [stem, extension].concat().into() } else { path.into() }
}

/// The lower-case `path` without the endings that a copy has, such as `.bak`, `~` and `.1`.
pub(super) fn strip_copy_suffixes(mut path: &str) -> &str {
    fn strip_number(path: &str) -> Option<&str> {
        path.rsplit_once('.').filter(|(_, number)| number.parse::<u32>().is_ok()).map(|(rest, _)| rest)
    }
    while let Some(shorter) = COPY_SUFFIXES.iter().find_map(|suffix| path.strip_suffix(suffix)).or(strip_number(path)) {
        path = shorter;
    }
    path
}

fn is_built_in(path: &str) -> bool {
    let path = if path.contains(' ') { strip_copy_mark(path) } else { path.into() };
    let original = strip_copy_suffixes(&path);
    let name = original.rsplit('/').next().unwrap_or(original);
    if PUBLIC_NAMES.contains(&name) || TEMPLATE_SUFFIXES.iter().any(|suffix| name.ends_with(suffix)) {
        return PARTS.is_match(&original[..original.len() - name.len()]);
    }
    has_private_name(name) || PARTS.is_match(&["/", original, "\0"].concat())
}

fn has_private_name(name: &str) -> bool {
    let (stem, extension) = name.split_at(name.rfind('.').filter(|&dot| dot > 0).unwrap_or(name.len()));
    // `.bash_history`, `.mysql_history` and so on.
    let is_history = name.starts_with('.') && (name.ends_with("_history") || name.ends_with("-history"));
    // `wg0.conf` and `wg-home.conf`.
    let is_wireguard =
        extension == ".conf" && stem.strip_prefix("wg").is_some_and(|rest| !rest.starts_with(char::is_alphabetic));
    is_history
        || is_wireguard
        || PRIVATE_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
        || PRIVATE_NAME_PARTS.iter().any(|(part, endings)| endings.contains(&extension) && stem.contains(part))
}
