//! The files and connections that `lantai stdio` cannot work without.

use std::collections::BTreeSet;
use std::net::IpAddr;
use std::path::{Path, PathBuf};

use url::Url;

use super::variable;

const POSTGRES_PORT: u16 = 5432;

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Needs {
    /// The one folder in which it may write.
    pub data: Option<PathBuf>,
    pub readable: Vec<PathBuf>,
    /// Folders that hold a socket to connect to.
    pub sockets: Vec<PathBuf>,
    pub tcp_ports: BTreeSet<u16>,
    pub looks_up_names: bool,
}

impl Needs {
    pub fn of_relay(server: &Url) -> Self {
        let mut needs = Self::default();
        needs.reach_server(server);
        needs
    }

    pub fn reach_server(&mut self, server: &Url) {
        let proxies = [format!("{}_proxy", server.scheme()), "all_proxy".to_owned()];
        let proxies =
            proxies.iter().flat_map(|name| [variable(name), variable(&name.to_uppercase())]).flatten();
        let proxies = proxies.filter(|_| !lantai_mcp::is_loopback(server)).filter_map(|proxy| {
            Url::parse(&proxy).ok().filter(Url::has_host).or_else(|| format!("http://{proxy}").parse().ok())
        });
        for peer in proxies.chain([server.clone()]) {
            self.reach(peer.host_str().unwrap_or_default(), peer.port_or_known_default());
        }
    }

    pub fn of_folder(data: &Path, database_url: Option<&str>) -> Self {
        let mut needs = Self { data: Some(data.to_owned()), ..Self::default() };
        if let Some(database) = database_url.and_then(|url| Url::parse(url).ok()) {
            needs.reach_postgres(&database);
        }
        needs
    }

    /// A parameter wins over the address, and that over PostgreSQL's usual variables.
    fn reach_postgres(&mut self, url: &Url) {
        let parameter =
            |name: &str| url.query_pairs().find(|(key, _)| key == name).map(|(_, value)| value.into_owned());
        let inherited = |name: &str| variable(&format!("PG{}", name.to_uppercase()));
        let in_address = url.host_str().map(|host| host.replace("%2F", "/").replace("%2f", "/"));
        let host = parameter("hostaddr").or(parameter("host")).or(in_address).or(inherited("host"));
        let port = parameter("port").or(url.port().map(|port| port.to_string())).or(inherited("port"));
        let port = port.and_then(|port| port.parse().ok()).or(Some(POSTGRES_PORT));
        match host {
            Some(folder) if folder.starts_with('/') => self.sockets.push(folder.into()),
            Some(host) => self.reach(&host, port),
            None => {
                self.sockets.push("/var/run/postgresql".into());
                self.reach("localhost", port);
            }
        }
        let files = ["sslrootcert", "sslcert", "sslkey"].map(|name| parameter(name).or(inherited(name)));
        let passwords = inherited("passfile").or(variable("HOME").map(|home| format!("{home}/.pgpass")));
        let passwords = passwords.filter(|_| url.password().is_none());
        self.readable.extend(files.into_iter().chain([passwords]).flatten().map(PathBuf::from));
    }

    fn reach(&mut self, host: &str, port: Option<u16>) {
        self.tcp_ports.extend(port);
        self.looks_up_names |= host.trim_matches(['[', ']']).parse::<IpAddr>().is_err();
    }
}
