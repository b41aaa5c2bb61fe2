"""What `cutcard serve --database` says when it cannot start: one line, and never the password."""

from concurrent.futures import ThreadPoolExecutor

from tests.support.postgres import PASSWORD, free_port


def assert_one_line(done, cause):
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1), done.stderr
    assert cause in done.stderr and not any(word in done.stderr for word in (PASSWORD, "hush", "quiet"))


def test_a_wrong_url_or_password_is_one_line(cutcard, database, postgres):
    causes = {
        database.replace("postgresql", "mysql"): "a database URL looks like",
        database.replace(f":{postgres.port}/", f":{free_port()}/"): "Connection refused",
        database.replace(PASSWORD, "hush%40qu%2Fiet"): "password authentication failed",
        database.replace(PASSWORD, "hush@quiet"): "in a password escaped",
        f"{database}?sslmode=verify-full": "does not support SSL",
        database.replace(PASSWORD, "hush/quiet"): "in a password escaped",
    }
    with ThreadPoolExecutor(2) as pairs:
        runs = pairs.map(lambda url: cutcard("serve", "--port", 0, "--database", url), causes)
    for done, cause in zip(runs, causes.values(), strict=True):
        assert_one_line(done, cause)


def test_a_missing_extra_is_one_line(cutcard, database, tmp_path):
    (tmp_path / "sitecustomize.py").write_text("import sys; sys.modules['psycopg'] = None")
    done = cutcard("serve", "--port", 0, "--database", database, env={"PYTHONPATH": str(tmp_path)})
    assert_one_line(done, "needs the extra postgres")


def test_so_is_a_missing_libpq(cutcard, database, tmp_path):
    without = "import sys; sys.modules['psycopg_binary'] = sys.modules['psycopg.pq.pq_ctypes'] = None"
    (tmp_path / "sitecustomize.py").write_text(without)
    done = cutcard("serve", "--port", 0, "--database", database, env={"PYTHONPATH": str(tmp_path)})
    assert_one_line(done, "needs libpq")
