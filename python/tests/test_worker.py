"""Templates: the jobs, their errors, and what becomes of the children."""

import asyncio
import datetime
import pickle
import subprocess
import sys
import textwrap
from concurrent.futures import ThreadPoolExecutor

import pytest

from fumehood.templates import (
    Batch,
    DeploymentError,
    Export,
    InvalidCallError,
    Mail,
    MissingValue,
    RemoteCall,
    RenderedCall,
    RenderedMail,
    Template,
    TemplateError,
    UnavailableError,
    Worker,
)

PLAIN, HTML = Template("{{ v }}"), Template("{{ v }}", escape="html")
ENDLESS = Template(
    "{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}", fuel=1 << 60
)
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")


@pytest.fixture(scope="module")
def worker():
    with Worker(deadline=60) as worker:
        yield worker


@pytest.fixture(params=["blocking", "async"])
def call(request, worker):
    if request.param == "blocking":
        return lambda method, *arguments: getattr(worker, method)(*arguments)
    return lambda method, *arguments: asyncio.run(getattr(worker, f"{method}_async")(*arguments))


@pytest.mark.parametrize(
    ("job", "output"),
    [
        (Template("{% include 'a' %}!", includes={"a": "{{ v }}"}, escape="url"), "a%26b!"),
        (Template("{{ none }}\ud800", null_as="-"), "-\ufffd"),
        (Batch([PLAIN, HTML]), ["a&b", "a&amp;b"]),
        (Mail(PLAIN, HTML), RenderedMail("a&b", "a&amp;b", None)),
        (Mail(PLAIN, HTML, Template("t")), RenderedMail("a&b", "a&amp;b", "t")),
        (
            RemoteCall(
                Template("https://example.org/{{ v }}"),
                {"X-V": PLAIN},
                Template("{{ v }}", escape="json"),
            ),
            RenderedCall("https://example.org/a%26b", {"X-V": "a&b"}, '"a&b"'),
        ),
        (Export(Template("{{ v }}", escape="csv"), 2 << 20), '"a&b"'),
    ],
    ids=lambda value: type(value).__name__,
)
def test_every_job_renders(call, job, output):
    assert call("validate", job) is None
    assert call("render", pickle.loads(pickle.dumps(job)), {"v": "a&b"}).output == output
    assert call("render_each", job, iter([{"v": "a&b"}] * 2)).output == [output] * 2
    assert call("render_each", job, []).output == []


@on_linux
def test_the_packages_own_worker_is_confined(call):
    assert call("check") == "seccomp"
    assert Worker(confinement="process").check() == "process"


def test_a_context_keeps_its_values_and_their_order(worker):
    values = {"z": [1 << 70, 0.1, True, None], "a": "é\udc80"}
    assert worker.render(PLAIN, {"v": values}).output == str({**values, "a": "é\ufffd"})


def test_json_default_converts_other_values(worker):
    template, context = Template("{{ v }}"), {"v": datetime.date(2026, 3, 2)}
    with pytest.raises(TypeError, match=r"context: .* date .* json_default"):
        worker.render(template, context)
    assert Worker(json_default=str).render(template, context).output == "2026-03-02"


def test_a_warning_says_where_a_value_was_missing(worker):
    job = Batch([PLAIN, Template("\n{{ nmae }}", missing="empty")])
    rendered = worker.render_each(job, [{"v": 1, "nmae": 1}, {"v": 1}])
    assert rendered.warnings == [MissingValue("templates[1]", 1, None, 2, "nmae")]
    assert rendered.omitted_warnings == 0 < rendered.peak_heap_bytes


@pytest.mark.parametrize(
    ("job", "kind", "entry"),
    [
        (Template("{{"), "Syntax", "template"),
        (Template("{{ v }}" * 9, fuel=1), "Fuel", "template"),
        (Template("abc", max_output_bytes=2), "OutputTooLarge", "template"),
        (Batch([PLAIN, PLAIN], 3), "OutputTooLarge", "templates[1]"),
        (
            Template("{% include 'a' %}", includes={"a": ""}, recursion_limit=2),
            "Recursion",
            "template",
        ),
        (Mail(PLAIN, HTML), "UnsafeOutput", "subject"),
        (RemoteCall(Template("https://example.org/"), {"X": PLAIN}), "UnsafeOutput", "headers[0]"),
        (Template("{{ " + "not " * 100_000 + "1 }}"), "Crashed", "template"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_templates_fault_is_a_template_error(call, job, kind, entry):
    with pytest.raises(TemplateError) as error:
        call("render", job, {"v": "a\nb"})
    assert (error.value.kind, error.value.entry) == (kind, entry)


def test_an_error_keeps_a_strangers_words_out_of_its_message(worker):
    job = Template("{% include 'secret' %}", includes={"secret": "\n{{ secret }}"})
    with pytest.raises(TemplateError) as raised:
        worker.render_each(job, [{"secret": 1}, {}])
    error = pickle.loads(pickle.dumps(raised.value))
    assert (error.kind, error.context_index, error.include) == ("MissingValue", 1, "secret")
    assert (error.line, "secret" in error.detail, "secret" in repr(error)) == (2, True, False)


def test_validation_finds_an_unknown_filter_that_would_not_run(call):
    with pytest.raises(TemplateError, match="line 1"):
        call("validate", Template("{% if false %}{{ v|shout }}{% endif %}"))


def test_a_workers_limits_hold():
    with pytest.raises(InvalidCallError, match="over 9 bytes"):
        Worker(max_input_bytes=9).render(PLAIN)
    with pytest.raises(TemplateError, match=f"{2 << 20} bytes"):
        Worker(max_heap_bytes=2 << 20).render(Template("{{ ('x' * 9000000)|length }}"))
    with pytest.raises((TemplateError, UnavailableError), match="deadline of 100ms"):
        Worker(deadline=0.1).render(ENDLESS)


def test_advice_is_in_pythons_words(worker, tmp_path):
    with pytest.raises(InvalidCallError, match='with `escape`: "html", "json"'):
        worker.render(Mail(PLAIN, PLAIN))
    with pytest.raises(DeploymentError, match=r"does not exist: install fumehood again") as error:
        Worker(executable=tmp_path / "none").check()
    assert isinstance(error.value.__cause__, OSError)


def test_threads_share_a_worker(worker):
    with ThreadPoolExecutor(8) as pool:
        outputs = pool.map(lambda number: worker.render(PLAIN, {"v": number}).output, range(40))
    assert list(outputs) == [str(number) for number in range(40)]


def test_cancelling_makes_room_and_shutting_down_ends_the_rest():
    async def scenario():
        async with Worker(max_children=1, max_waiting=1, deadline=600) as worker:
            tasks = [asyncio.create_task(worker.render_async(ENDLESS)) for _ in range(3)]
            with pytest.raises(UnavailableError, match="already running or waiting"):
                await tasks.pop()
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)
            # The only child's place is free again, so the endless one has been killed.
            assert (await worker.render_async(PLAIN, {"v": 1})).output == "1"
            last = asyncio.create_task(worker.render_async(ENDLESS))
            await asyncio.sleep(0)
        with pytest.raises(UnavailableError, match="shut down"):
            await last

    asyncio.run(scenario())


def printed_by(program):
    start = f"""
import glob, os, signal, threading
from fumehood.templates import *
ENDLESS = {ENDLESS!r}
def children():
    return "".join(open(path).read() for path in glob.glob("/proc/self/task/*/children")).split()
def until(condition):
    while not condition():
        os.sched_yield()
"""
    command = [sys.executable, "-Wignore", "-c", start + textwrap.dedent(program)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.split()


@on_linux
def test_ctrl_c_ends_the_wait_and_the_child():
    # That the other thread runs also shows that the GIL is free.
    program = """
        signal.signal(signal.SIGINT, signal.default_int_handler)
        def interrupt():
            until(children)
            signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
        worker = Worker(deadline=600)
        threading.Thread(target=interrupt).start()
        try:
            worker.render(ENDLESS)
        except KeyboardInterrupt:
            until(lambda: not children())
            print(worker.render(Template("again")).output)
    """
    assert printed_by(program) == ["again"]


@on_linux
def test_a_worker_made_before_a_fork_serves_both_processes():
    program = """
        worker, unused = Worker(spares=1), Worker(spares=1)
        worker.check()
        if (pid := os.fork()) == 0:
            del unused
            print(worker.render(Template("child")).output)
            worker.shutdown()
            raise SystemExit
        print(os.waitpid(pid, 0)[1], worker.render(Template("parent")).output, unused.check())
    """
    assert printed_by(program) == ["child", "0", "parent", "seccomp"]


@on_linux
def test_operations_leave_no_descriptor_open():
    program = """
        worker, errors = Worker(), []
        before = len(os.listdir("/proc/self/fd"))
        for source in ["a", "{{"] * 10:
            try:
                worker.render(Template(source))
            except TemplateError as error:
                errors.append(error)
        until(lambda: len(os.listdir("/proc/self/fd")) == before)
        print(len(errors))
    """
    assert printed_by(program) == ["10"]


@on_linux
def test_python_exits_while_a_daemon_thread_renders():
    program = """
        threading.Thread(target=Worker(deadline=600).render, args=[ENDLESS], daemon=True).start()
        until(children)
        print("done")
    """
    assert printed_by(program) == ["done"]
