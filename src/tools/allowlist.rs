//! Which tools a configuration serves. Every name is checked, even in a list that is not in use.

use super::{Group, REGISTRY, RegisteredTool};
use crate::config::{ConfigError, ConfigString, ToolsConfig};

pub fn select_tools(config: &ToolsConfig) -> Result<Vec<&'static RegisteredTool>, ConfigError> {
    for (profile, members) in &config.profiles {
        if list_built_in_names().any(|name| name.eq_ignore_ascii_case(&profile.text)) {
            return Err(profile
                .build_error(format!("the profile \"{}\" has the name of a tool or group; rename it", profile.text)));
        }
        expand_names(members, config, 0)?;
    }
    let (allow, deny) = (expand_names(&config.allow, config, 0)?, expand_names(&config.deny, config, 0)?);
    let allow =
        config.allow_override.as_ref().map_or(Ok(allow), |allow_override| expand_names(allow_override, config, 0))?;
    Ok(REGISTRY
        .iter()
        .filter(|tool| allow.contains(&tool.metadata.name) && !deny.contains(&tool.metadata.name))
        .collect())
}

fn list_built_in_names() -> impl Iterator<Item = &'static str> {
    REGISTRY.iter().map(|tool| tool.metadata.name).chain(Group::ALL.map(Group::name))
}

fn expand_names(
    names: &[ConfigString],
    config: &ToolsConfig,
    nesting: usize,
) -> Result<Vec<&'static str>, ConfigError> {
    let mut tools = Vec::new();
    for written in names {
        let is = |name: &str| name.eq_ignore_ascii_case(written.text.trim());
        let named = REGISTRY
            .iter()
            .filter(|tool| is(tool.metadata.name) || is(tool.group.name()))
            .map(|tool| tool.metadata.name);
        // The user's own spelling of a profile comes before a built-in one that differs in letter case.
        let profile = config
            .profiles
            .iter()
            .filter(|(profile, _)| is(&profile.text))
            .max_by_key(|(profile, _)| profile.text == written.text);
        match profile {
            Some(_) if nesting > config.profiles.len() => {
                return Err(written.build_error(format!("the profile \"{}\" includes itself", written.text)));
            }
            Some((_, members)) => tools.extend(expand_names(members, config, nesting + 1)?),
            None if list_built_in_names().any(is) => tools.extend(named),
            None => {
                let profiles = config.profiles.iter().map(|(profile, _)| profile.text.as_str());
                return Err(written.build_unknown_error(
                    "tool, group or profile",
                    profiles.chain(list_built_in_names().map(|name| -> &str { name })),
                ));
            }
        }
    }
    Ok(tools)
}
