/** The first half of each advisory lock's key: "aac" in ASCII. */
export const LOCK_SPACE = 0x616163;
const LOCK_BUDGETS = `PERFORM pg_advisory_xact_lock(${LOCK_SPACE}, 1)`;

const BUDGETS = `
  CREATE TABLE aac.caps (
    repository text NOT NULL, -- empty for the whole team
    period text NOT NULL CHECK (period IN ('day', 'month')),
    usd numeric NOT NULL CHECK (usd >= 0),
    PRIMARY KEY (repository, period)
  );
  CREATE TABLE aac.spend (run text PRIMARY KEY, repository text NOT NULL, usd numeric NOT NULL, final boolean NOT NULL);
  CREATE TABLE aac.totals (day date, repository text, usd numeric NOT NULL, PRIMARY KEY (day, repository));
  CREATE TABLE aac.leases (
    run text PRIMARY KEY,
    repository text NOT NULL,
    usd numeric NOT NULL,
    expires_at timestamptz NOT NULL
  );

  CREATE VIEW aac.budgets AS
  SELECT caps.repository, period, caps.usd AS cap, spent, leased, holders,
    extract(epoch FROM began + ('1 ' || period)::interval) * 1000 AS resets_at
  FROM aac.caps,
    LATERAL (SELECT date_trunc(period, now() AT TIME ZONE 'UTC') AS began) b,
    LATERAL (SELECT greatest(sum(t.usd), 0) AS spent FROM aac.totals t
      WHERE t.day >= began::date AND caps.repository IN ('', t.repository)) s,
    LATERAL (SELECT coalesce(sum(l.usd), 0) AS leased, count(*) AS holders FROM aac.leases l
      WHERE l.expires_at > now() AND caps.repository IN ('', l.repository)) h;

  -- A report is a run's whole spend so far, so it counts once however often, and by whomever, it is sent.
  -- A 'live' one is ignored once the run is over, and one that is 'cut_off' never lowers what was reported before.
  CREATE FUNCTION aac.book(_run text, _repository text, _usd numeric, _at timestamptz, _kind text)
  RETURNS void LANGUAGE plpgsql AS $$
  DECLARE earlier aac.spend;
  BEGIN
    ${LOCK_BUDGETS};
    SELECT * INTO earlier FROM aac.spend WHERE run = _run;
    IF earlier.final AND _kind = 'live' THEN RETURN; END IF;
    _usd := greatest(round(_usd, 10), CASE WHEN _kind = 'cut_off' THEN earlier.usd END, 0);
    IF _usd = coalesce(earlier.usd, 0) AND _kind <> 'final' THEN RETURN; END IF;
    _repository := coalesce(earlier.repository, _repository);
    INSERT INTO aac.spend VALUES (_run, _repository, _usd, _kind = 'final')
      ON CONFLICT (run) DO UPDATE SET usd = excluded.usd, final = excluded.final;
    INSERT INTO aac.totals VALUES ((least(_at, now()) AT TIME ZONE 'UTC')::date, _repository, _usd - coalesce(earlier.usd, 0))
      ON CONFLICT (day, repository) DO UPDATE SET usd = totals.usd + excluded.usd;
  END $$;

  -- Books what a run and those nested in it have spent, takes its lease back, and gives it a new one if it can.
  -- Slices are given only while two more are free for each holder. After that requests are admitted one by one, so
  -- the end of a budget never sits in the lease of a runner that is not using it.
  CREATE FUNCTION aac.renew(_run text, _repository text, _spend json, _slice numeric, _lease_ms float8)
  RETURNS json LANGUAGE plpgsql AS $$
  DECLARE tightest record;
  BEGIN
    ${LOCK_BUDGETS};
    PERFORM aac.book(key, _repository, value::numeric, now(), 'live') FROM json_each_text(_spend);
    DELETE FROM aac.leases WHERE run = _run OR expires_at <= now();
    SELECT *, bool_and(cap - spent - leased >= 2 * _slice * (holders + 1)) OVER () AS is_ample INTO tightest
      FROM aac.budgets WHERE repository IN ('', _repository)
      ORDER BY spent >= cap DESC, CASE WHEN spent >= cap THEN resets_at END DESC, cap - spent - leased LIMIT 1;
    IF NOT FOUND THEN RETURN json_build_object('verdict', 'uncapped'); END IF;
    IF tightest.spent >= tightest.cap THEN RETURN json_build_object('verdict', 'spent', 'budget', tightest); END IF;
    IF tightest.spent + tightest.leased >= tightest.cap THEN RETURN json_build_object('verdict', 'wait'); END IF;
    IF NOT tightest.is_ample OR _slice = 0 THEN RETURN json_build_object('verdict', 'granted', 'usd', 0); END IF;
    INSERT INTO aac.leases VALUES (_run, _repository, _slice, clock_timestamp() + _lease_ms * interval '1 millisecond');
    RETURN json_build_object('verdict', 'granted', 'usd', _slice);
  END $$;
`;

/** Times are in milliseconds since 1970, as in the local store. */
const UPLOADS = `
  CREATE TABLE aac.runs (
    id text PRIMARY KEY,
    repository text NOT NULL,
    status text NOT NULL,
    started_at bigint NOT NULL,
    seen_at bigint NOT NULL,
    usd numeric, -- null when no request had a price
    run json NOT NULL,
    spend json NOT NULL
  );
  CREATE INDEX ON aac.runs (seen_at);
  CREATE TABLE aac.tasks (
    id text PRIMARY KEY,
    repository text NOT NULL,
    started_at bigint NOT NULL,
    seen_at bigint NOT NULL,
    task json NOT NULL,
    attempts json NOT NULL,
    outcomes json NOT NULL
  );
  CREATE INDEX ON aac.tasks (repository, started_at);

  -- Sending a run again changes nothing, unless it has gone on since.
  CREATE FUNCTION aac.upload(_id text, _repository text, _status text, _started_at bigint, _seen_at bigint,
    _usd numeric, _has_ended boolean, _run json, _spend json)
  RETURNS void LANGUAGE plpgsql AS $$
  BEGIN
    INSERT INTO aac.runs VALUES (_id, _repository, _status, _started_at, _seen_at, _usd, _run, _spend)
      ON CONFLICT (id) DO UPDATE SET status = _status, seen_at = _seen_at, usd = _usd, run = _run, spend = _spend
      WHERE runs.seen_at <= _seen_at;
    IF NOT FOUND THEN RETURN; END IF;
    PERFORM aac.book(_id, _repository, coalesce(_usd, 0), to_timestamp(_seen_at / 1000.0),
      CASE WHEN _has_ended THEN 'final' ELSE 'cut_off' END);
    DELETE FROM aac.leases WHERE run = _id;
  END $$;
`;

const EXPERIENCES = `
  CREATE TABLE aac.experiences (
    id text PRIMARY KEY,
    repository text NOT NULL,
    goal_key text NOT NULL,
    added_at timestamptz NOT NULL DEFAULT now(),
    bytes int NOT NULL,
    data json, -- null once it is retired
    retired_reason text
  );
  CREATE INDEX ON aac.experiences (repository, goal_key, added_at);
  CREATE INDEX ON aac.experiences (repository, added_at);
`;

/** Stands for an experience's goal. It is cut from the text, because `->>` refuses a document that holds a NUL. */
export const GOAL_DIGEST = String.raw`md5(substring(data::text FROM '"goal":"(?:[^"\\]|\\.)*"'))`;
const EXPERIENCES_BY_TEXT = `CREATE INDEX ON aac.experiences (repository, ${GOAL_DIGEST});`;

/** A released migration is never edited, and a new one only adds: older versions of aac share the database. */
export const MIGRATIONS: readonly string[] = [BUDGETS, UPLOADS, EXPERIENCES, EXPERIENCES_BY_TEXT];
