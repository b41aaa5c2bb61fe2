"""The tables and functions in PostgreSQL.

Whatever takes a lock is one statement that commits by itself. A node that froze inside a longer transaction would
keep its locks, and nobody could take its tables. All of it relies on READ COMMITTED, which `Connection` sets.
"""

from cutcard_server.store import StoreError

FORMAT = 4

_TAKE_TURNS = f"PERFORM pg_advisory_xact_lock({int.from_bytes(b'cutcard')});"
"""Several nodes may start together."""

_FORMAT_1 = """
IF NOT EXISTS (SELECT FROM pg_namespace WHERE nspname = 'cutcard') THEN CREATE SCHEMA cutcard; END IF;

CREATE TABLE cutcard.meta (format integer NOT NULL, secret bytea NOT NULL);
INSERT INTO cutcard.meta VALUES (1, uuid_send(gen_random_uuid()) || uuid_send(gen_random_uuid()));
CREATE TABLE cutcard.nodes (id text PRIMARY KEY, address text NOT NULL, lease_until timestamptz NOT NULL);

-- Every commit rewrites its tables' rows here, so they are narrow, with room on the page and no index to update.
CREATE TABLE cutcard.owners (
    code text COLLATE "C" PRIMARY KEY, node text, epoch bigint NOT NULL, seq bigint NOT NULL, part integer NOT NULL
) WITH (fillfactor = 50);
CREATE INDEX ON cutcard.owners (node) WHERE node IS NOT NULL;
CREATE TABLE cutcard.tables (
    code text COLLATE "C" PRIMARY KEY, touched double precision NOT NULL, listing bytea, rank integer NOT NULL
);
CREATE INDEX ON cutcard.tables (touched);
CREATE INDEX ON cutcard.tables (rank, touched) WHERE listing IS NOT NULL;
CREATE TABLE cutcard.keys (key bytea PRIMARY KEY, code text COLLATE "C" NOT NULL);
CREATE INDEX ON cutcard.keys (code);
CREATE TABLE cutcard.entries (
    code text COLLATE "C", seq bigint, part integer, data bytea NOT NULL, PRIMARY KEY (code, seq, part)
);
CREATE TABLE cutcard.snapshots (LIKE cutcard.entries INCLUDING ALL);

-- No row: no such table. With an address: that node has it. Otherwise it is now the caller's, in a new epoch.
CREATE FUNCTION cutcard.claim(me text, wanted text)
RETURNS TABLE (address text, epoch bigint, seq bigint, part integer) LANGUAGE plpgsql AS $$
DECLARE holder text; lease timestamptz;
BEGIN
    SELECT o.node INTO holder FROM cutcard.owners o WHERE o.code = wanted FOR UPDATE;
    IF NOT FOUND THEN RETURN; END IF;
    -- The lock makes a late renewal wait, so that the check which follows it sees this claim.
    SELECT n.address, n.lease_until INTO address, lease FROM cutcard.nodes n WHERE n.id = holder FOR SHARE;
    IF holder <> me AND lease > clock_timestamp() THEN RETURN NEXT; RETURN; END IF;
    RETURN QUERY UPDATE cutcard.owners o SET node = me, epoch = o.epoch + 1 WHERE o.code = wanted
        RETURNING NULL::text, o.epoch, o.seq, o.part;
END $$;

-- One commit. Returns the tables that were fenced: nothing of theirs is written, and all of the others' is.
-- The UPDATE is the fence. It locks each row, so no claim can come between the check and the writes.
CREATE FUNCTION cutcard.append(
    me text, codes text[], epochs bigint[], was_seqs bigint[], was_parts integer[], seqs bigint[], parts integer[],
    entry_codes text[], entry_seqs bigint[], entry_parts integer[], entry_data bytea[],
    snapshot_codes text[], snapshot_seqs bigint[], snapshot_parts integer[], snapshot_data bytea[],
    header_codes text[], toucheds double precision[], listings bytea[], ranks integer[],
    new_keys bytea[], key_codes text[], revoked bytea[],
    trim_codes text[], trim_seqs bigint[], releases text[], drops text[]
) RETURNS text[] LANGUAGE plpgsql SET plan_cache_mode = force_generic_plan SET enable_seqscan = off AS $$
DECLARE fenced text[]; kept record;
BEGIN
    WITH asked AS (
        SELECT * FROM unnest(codes, epochs, was_seqs, was_parts, seqs, parts)
            a(code, epoch, was_seq, was_part, seq, part)
    ), held AS (
        UPDATE cutcard.owners o SET seq = a.seq, part = a.part FROM asked a
        WHERE o.code = a.code AND o.epoch = a.epoch AND o.seq = a.was_seq AND o.part = a.was_part RETURNING o.code
    ), made AS (
        INSERT INTO cutcard.owners SELECT code, me, 1, seq, part FROM asked WHERE epoch = 0
        ON CONFLICT DO NOTHING RETURNING code
    )
    SELECT array(SELECT code FROM asked EXCEPT ALL (SELECT code FROM held UNION ALL SELECT code FROM made)) INTO fenced;

    INSERT INTO cutcard.entries SELECT * FROM unnest(entry_codes, entry_seqs, entry_parts, entry_data) e(code, a, b, c)
        WHERE code <> ALL (fenced);
    IF snapshot_codes <> '{}' THEN
        INSERT INTO cutcard.snapshots
        SELECT * FROM unnest(snapshot_codes, snapshot_seqs, snapshot_parts, snapshot_data) s(code, a, b, c)
        WHERE code <> ALL (fenced);
    END IF;
    IF header_codes <> '{}' THEN
        INSERT INTO cutcard.tables SELECT * FROM unnest(header_codes, toucheds, listings, ranks) h(code, a, b, c)
        WHERE code <> ALL (fenced) ON CONFLICT (code)
        DO UPDATE SET touched = excluded.touched, listing = excluded.listing, rank = excluded.rank;
    END IF;
    IF revoked <> '{}' THEN
        DELETE FROM cutcard.keys k WHERE k.key = ANY (revoked) AND k.code <> ALL (fenced);
    END IF;
    IF new_keys <> '{}' THEN
        INSERT INTO cutcard.keys SELECT * FROM unnest(new_keys, key_codes) k(key, code) WHERE code <> ALL (fenced)
        ON CONFLICT (key) DO UPDATE SET code = excluded.code;
    END IF;
    IF trim_codes <> '{}' THEN
        FOR kept IN SELECT s.* FROM unnest(trim_codes, trim_seqs) t(code, seq), LATERAL (
            SELECT code, seq, part FROM cutcard.snapshots WHERE code = t.code AND seq <= t.seq
            ORDER BY seq DESC, part DESC LIMIT 1
        ) s WHERE t.code <> ALL (fenced) LOOP
            DELETE FROM cutcard.entries WHERE code = kept.code AND (seq, part) <= (kept.seq, kept.part);
            DELETE FROM cutcard.snapshots WHERE code = kept.code AND (seq, part) < (kept.seq, kept.part);
        END LOOP;
    END IF;
    IF releases <> '{}' THEN
        UPDATE cutcard.owners SET node = NULL, epoch = epoch + 1 WHERE code = ANY (releases) AND code <> ALL (fenced);
    END IF;
    IF drops <> '{}' THEN
        drops := array(SELECT unnest(drops) EXCEPT SELECT unnest(fenced));
        DELETE FROM cutcard.entries WHERE code = ANY (drops);
        DELETE FROM cutcard.snapshots WHERE code = ANY (drops);
        DELETE FROM cutcard.keys WHERE code = ANY (drops);
        DELETE FROM cutcard.tables WHERE code = ANY (drops);
        DELETE FROM cutcard.owners WHERE code = ANY (drops);
    END IF;
    RETURN fenced;
END $$;
"""

_FORMAT_3 = """
CREATE TABLE cutcard.generation (id text NOT NULL, origin text);
INSERT INTO cutcard.generation VALUES ('', NULL);

-- `origin` says on which server and timeline, and by which transaction, its row was written. In a dump that is
-- restored, after a recovery from the log, and on a promoted standby, that is untrue, and a new generation begins.
CREATE FUNCTION cutcard.check_generation() RETURNS text LANGUAGE plpgsql AS $$
DECLARE here text;
BEGIN
    BEGIN
        SELECT system_identifier || ' ' || left(pg_walfile_name(pg_current_wal_lsn()), 8) INTO here
        FROM pg_control_system();
    EXCEPTION WHEN insufficient_privilege OR feature_not_supported OR object_not_in_prerequisite_state THEN
        here := extract(epoch FROM pg_postmaster_start_time()); -- Where a host withholds those, any restart counts.
    END;
    UPDATE cutcard.generation g SET origin = here || ' ' || pg_current_xact_id()::xid,
        id = CASE WHEN origin IS NULL THEN id ELSE gen_random_uuid()::text END
    WHERE origin IS DISTINCT FROM here || ' ' || g.xmin;
    RETURN (SELECT id FROM cutcard.generation);
END $$;
"""

_FORMAT_4 = "CREATE TABLE cutcard.blocks (network text PRIMARY KEY, since double precision NOT NULL);"

# Format 2 adds compressed entries, 3 the generation and the fact `Restored`, and 4 what an operator does. An older node
# that is still running could not read those. It gives its format when it renews its lease, so the constraint takes its
# tables away.
_MIGRATION = f"""
SELECT format INTO was FROM cutcard.meta;
IF was >= {FORMAT} THEN RETURN; END IF;
UPDATE cutcard.meta SET format = {FORMAT};
ALTER TABLE cutcard.nodes ADD IF NOT EXISTS format integer NOT NULL DEFAULT 1,
    DROP CONSTRAINT IF EXISTS this_node_needs_a_newer_cutcard,
    ADD CONSTRAINT this_node_needs_a_newer_cutcard CHECK (format >= {FORMAT}) NOT VALID;
IF was < 3 THEN {_FORMAT_3} END IF;
IF was < 4 THEN {_FORMAT_4} END IF;
"""

CREATE = f"""
DO $create$ DECLARE was integer; BEGIN
{_TAKE_TURNS}
IF EXISTS (SELECT FROM pg_tables WHERE schemaname = 'cutcard' AND tablename = 'meta') THEN RETURN; END IF;
{_FORMAT_1}
{_MIGRATION}
END $create$
"""

MIGRATE = f"DO $migrate$ DECLARE was integer; BEGIN {_TAKE_TURNS} {_MIGRATION} END $migrate$"

FOUND_FORMAT = "SELECT (SELECT to_json(meta) -> 'format' FROM cutcard.meta LIMIT 1)"
"""A later format may have other columns."""

APPEND = f"SELECT cutcard.append({', '.join(f'${number}' for number in range(1, 27))})"

APPEND_AND_BLOCK = f"""
WITH asked AS (SELECT * FROM unnest($27::text[], $28::double precision[]) a(network, since)),
lifted AS (DELETE FROM cutcard.blocks WHERE network IN (SELECT network FROM asked WHERE since IS NULL)),
blocked AS (
    INSERT INTO cutcard.blocks SELECT * FROM asked WHERE since IS NOT NULL
    ON CONFLICT (network) DO UPDATE SET since = excluded.since
)
{APPEND}
"""

RENEW = f"""
INSERT INTO cutcard.nodes VALUES ($1, $2, clock_timestamp() + make_interval(secs => $3), {FORMAT})
ON CONFLICT (id) DO UPDATE SET lease_until = excluded.lease_until
"""

GENERATION = "SELECT cutcard.check_generation()"

RUNNING_NODES = "SELECT DISTINCT address FROM cutcard.nodes WHERE lease_until > clock_timestamp() ORDER BY address"


def known_format(found: object) -> int:
    """Checks the answer to `FOUND_FORMAT`."""
    if not isinstance(found, int) or found < 1:
        raise StoreError("the database has a schema cutcard that does not say its format")
    if found > FORMAT:
        raise StoreError(f"the database has format {found}, newer than this cutcard's {FORMAT}; upgrade")
    return found
