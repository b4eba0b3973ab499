//! Opening a database, and its pools.

use std::path::Path;
use std::time::Duration;

use lantai_model::{Error, Result};
use sqlx::migrate::{MigrateError, Migration, MigrationType, Migrator};
use sqlx::postgres::{PgConnectOptions, PgPoolOptions};
use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions, SqliteSynchronous};
use sqlx::{ConnectOptions, PgPool, SqlSafeStr, SqlitePool};

use super::connection::{Backend, Link};
use super::{Db, failure};

const MIGRATIONS: &[(&str, &str)] = &[
    ("core", include_str!("../../../../migrations/0001_core.sql")),
    ("tallies", include_str!("../../../../migrations/0002_tallies.sql")),
    ("approvals", include_str!("../../../../migrations/0003_approvals.sql")),
    ("outside_identities", include_str!("../../../../migrations/0004_outside_identities.sql")),
    ("oauth", include_str!("../../../../migrations/0005_oauth.sql")),
    ("providers", include_str!("../../../../migrations/0006_providers.sql")),
    ("second_factors", include_str!("../../../../migrations/0007_second_factors.sql")),
    ("upstreams", include_str!("../../../../migrations/0008_upstreams.sql")),
    ("vectors", include_str!("../../../../migrations/0009_vectors.sql")),
];

/// How long to wait for a connection or for another process's lock.
const PATIENCE: Duration = Duration::from_secs(20);

#[derive(Clone, Copy)]
pub enum Location<'a> {
    Sqlite(&'a Path),
    Postgres(&'a str),
}

/// Writers have connections of their own: one that holds a tenant's lock still reads, and must not wait
/// for a connection behind those that wait for the lock.
#[derive(Clone)]
enum Pools {
    Sqlite { readers: SqlitePool, writer: SqlitePool },
    Postgres { readers: PgPool, writers: PgPool },
}

#[derive(Clone)]
pub struct Store(Pools);

impl Store {
    /// Connects, and brings the schema up to date.
    pub async fn open(location: Location<'_>) -> Result<Self> {
        let store = Self(
            match location {
                Location::Sqlite(file) => sqlite(file).await,
                Location::Postgres(url) => postgres(url).await,
            }
            .map_err(failure)?,
        );
        store.migrate().await.map_err(|error| match error {
            MigrateError::VersionMissing(_) => Error::conflict("the database was written by a newer Lantai"),
            error => Error::unavailable(format_args!("migrating the database: {error}")),
        })?;
        Ok(store)
    }

    async fn migrate(&self) -> Result<(), MigrateError> {
        let migrations = (1..).zip(MIGRATIONS).map(|(version, &(name, script))| {
            Migration::new(version, name.into(), MigrationType::Simple, script.into_sql_str(), false)
        });
        let migrator = Migrator::with_migrations(migrations.collect());
        match &self.0 {
            Pools::Sqlite { writer, .. } => migrator.run(writer).await,
            Pools::Postgres { writers, .. } => migrator.run(writers).await,
        }
    }

    /// A connection on which each query sees all that was committed before it.
    pub async fn read(&self) -> Result<Db> {
        match &self.0 {
            Pools::Sqlite { readers, .. } => readers.acquire().await.map(Link::Plain).map(Backend::Sqlite),
            Pools::Postgres { readers, .. } => {
                readers.acquire().await.map(Link::Plain).map(Backend::Postgres)
            }
        }
        .map(Db)
        .map_err(failure)
    }

    /// A connection on which all queries see the same moment.
    pub async fn snapshot(&self) -> Result<Db> {
        match &self.0 {
            Pools::Sqlite { readers, .. } => {
                readers.begin().await.map(Link::Transaction).map(Backend::Sqlite)
            }
            Pools::Postgres { readers, .. } => {
                let begun = readers.begin_with("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY").await;
                begun.map(Link::Transaction).map(Backend::Postgres)
            }
        }
        .map(Db)
        .map_err(failure)
    }

    /// A transaction for rows outside any revision: the audit log, jobs and bytes on their way in.
    pub async fn write(&self) -> Result<Db> {
        match &self.0 {
            Pools::Sqlite { writer, .. } => {
                writer.begin_with("BEGIN IMMEDIATE").await.map(Link::Transaction).map(Backend::Sqlite)
            }
            Pools::Postgres { writers, .. } => {
                writers.begin().await.map(Link::Transaction).map(Backend::Postgres)
            }
        }
        .map(Db)
        .map_err(failure)
    }

    /// Leaves nothing of deleted rows in SQLite's files. PostgreSQL's files are its operator's to vacuum.
    pub async fn compact(&self) -> Result<()> {
        match &self.0 {
            Pools::Sqlite { writer, .. } => super::compact::compact(writer).await,
            Pools::Postgres { .. } => Ok(()),
        }
    }

    pub async fn close(&self) {
        match &self.0 {
            Pools::Sqlite { readers, writer } => {
                readers.close().await;
                writer.close().await;
            }
            Pools::Postgres { readers, writers } => {
                readers.close().await;
                writers.close().await;
            }
        }
    }
}

async fn sqlite(file: &Path) -> sqlx::Result<Pools> {
    let options = SqliteConnectOptions::new()
        .filename(file)
        .create_if_missing(true)
        .journal_mode(SqliteJournalMode::Wal)
        // An acknowledged write survives the loss of power, not only a crash.
        .synchronous(SqliteSynchronous::Full)
        .busy_timeout(PATIENCE)
        // Deleted text is overwritten, and none spills into temporary files.
        .pragma("secure_delete", "ON")
        .pragma("temp_store", "MEMORY")
        .disable_statement_logging();
    let pool = |size| {
        SqlitePoolOptions::new().max_connections(size).acquire_timeout(PATIENCE).test_before_acquire(false)
    };
    let writer = pool(1).connect_with(options.clone()).await?;
    Ok(Pools::Sqlite { readers: pool(8).connect_lazy_with(options.pragma("query_only", "ON")), writer })
}

async fn postgres(url: &str) -> sqlx::Result<Pools> {
    let options = url
        .parse::<PgConnectOptions>()?
        .options([("client_min_messages", "warning")])
        .disable_statement_logging();
    // A pool would retry a refused connection until its timeout, and then hide the cause.
    sqlx::Connection::close(options.connect().await?).await?;
    let pool = || {
        PgPoolOptions::new().max_connections(8).acquire_timeout(PATIENCE).connect_lazy_with(options.clone())
    };
    Ok(Pools::Postgres { readers: pool(), writers: pool() })
}
