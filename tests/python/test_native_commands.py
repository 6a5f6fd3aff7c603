"""Command buffers, queues and semaphores."""

import threading
import weakref

import numpy as np
import pytest

import galvan


def test_a_recording_replays_with_other_bindings(lib):
    x = galvan.asarray([1.0, 2.0], device=lib.device)
    total = galvan.empty(2, device=lib.device)
    commands = galvan.CommandBuffer(lib.device)
    commands.fill(total, 10)
    commands.dispatch(lib.saxpy, x, total, 1.0, threads=2)
    commands.dispatch(lib.saxpy, galvan.Slot(0), y=total, a=-1.0, threads=2)
    commands.copy(total, galvan.Slot(1))
    results = galvan.zeros((2, 2), device=lib.device)
    for i in range(2):
        subtrahend = galvan.asarray([i, i], np.float32, device=lib.device)
        lib.device.queue.submit(commands, bindings=[subtrahend, results[i]])
    assert results.numpy().tolist() == [[11, 12], [10, 11]]

    with pytest.raises(TypeError, match=r"argument 'x' is Slot\(0\)"):
        lib.device.queue.submit(commands)
    with pytest.raises(TypeError, match=r"argument 'x'.*holds int32"):
        lib.device.queue.submit(commands, bindings=[x.view(np.int32), x])
    with pytest.raises(galvan.Error, match="submitted"):
        commands.fill(total, 0)


@pytest.mark.parametrize(
    ("dtype", "value"),
    [("int8", -3), ("float16", 0.5), ("int64", 2**40 + 1), ("complex64", 1 - 2j)],
)
def test_fills_of_every_width(device, dtype, value):
    array = galvan.zeros(1003, dtype, device=device)
    commands = galvan.CommandBuffer(device)
    commands.fill(array[1:-1], value)
    commands.fill(array[:0], value)
    array.device.queue.submit(commands)
    assert array.numpy().tolist() == [0, *[value] * 1001, 0]


def test_bad_recordings(lib):
    commands = galvan.CommandBuffer(lib.device)
    x = galvan.zeros(4, device=lib.device)
    with pytest.raises(TypeError, match=r"argument 'y' must be a galvan\.Array"):
        commands.dispatch(lib.saxpy, x, np.zeros(4, np.float32), 1.0, threads=4)
    with pytest.raises(ValueError, match="cannot copy"):
        commands.copy(x[:1], x[1:])
    with pytest.raises(OverflowError, match="300"):
        commands.fill(x.view(np.uint8), 300)
    with pytest.raises(TypeError, match="pairs"):
        lib.device.queue.submit(wait=(galvan.Semaphore(), 1))


def test_semaphores_order_two_queues(lib):
    x = galvan.asarray([1.0], device=lib.device)
    double, reset = galvan.CommandBuffer(lib.device), galvan.CommandBuffer(lib.device)
    double.dispatch(lib.saxpy, x, x, 1.0, threads=1)
    reset.fill(x, 21)
    timeline = galvan.Semaphore()
    consumer, producer = galvan.Queue(lib.device), galvan.Queue(lib.device)
    consumer.submit(double, wait=[(timeline, 2)], signal=[(timeline, 3)])
    producer.submit(reset, wait=[(timeline, 1)], signal=[(timeline, 2)])
    with pytest.raises(TimeoutError):
        timeline.wait(3, timeout=0.03)
    with pytest.raises(TimeoutError):
        consumer.synchronize(timeout=0)
    # Were the GIL held while waiting, this thread could never signal.
    threading.Timer(0.01, timeline.signal, [1]).start()
    timeline.wait(3, timeout=60)
    assert (timeline.value, x.numpy()[0]) == (3, 42)


def test_a_failure_reaches_what_depends_on_it(device):
    first, second = galvan.Semaphore(), galvan.Semaphore()
    galvan.Queue(device).submit(wait=[(first, 1)], signal=[(second, 1)])
    first.fail("100% broken")
    with pytest.raises(galvan.Error, match="100% broken"):
        second.wait(1)
    with pytest.raises(OverflowError):
        galvan.Semaphore(-1)


def test_parked_work_keeps_its_arrays():
    data = np.full(1 << 20, 3, np.float32)
    watcher = weakref.ref(data)
    out, gate = galvan.zeros(data.size, device="cpu"), galvan.Semaphore()
    commands = galvan.CommandBuffer("cpu")
    commands.copy(galvan.asarray(data, device="cpu"), out)
    out.device.queue.submit(commands, wait=[(gate, 1)])
    del data, commands
    out.device.trim()
    assert watcher() is not None
    gate.signal(1)
    assert (out.numpy() == 3).all()


def test_the_devices_wait_can_time_out():
    device, gate = galvan.Device("cpu"), galvan.Semaphore()
    device.queue.submit(wait=[(gate, 1)])
    with pytest.raises(TimeoutError):
        device.synchronize(timeout=0.01)
    gate.signal(1)
    device.synchronize(timeout=60)


def test_overlap_is_seen_through_two_imports_of_one_memory():
    data = np.arange(100_000, dtype=np.float32)
    early, late = (galvan.asarray(part, device="cpu") for part in (data[:-1], data[1:]))
    with pytest.raises(ValueError, match="overlaps"):
        galvan.CommandBuffer("cpu").copy(early, late)
    galvan.ops.copy(early, late)
    assert (data[1:] == np.arange(99_999)).all()
    data[:] = np.arange(100_000)
    galvan.ops.copy(data[::-1], galvan.asarray(data, device="cpu"))
    assert (data == np.arange(100_000)[::-1]).all()


def test_a_slot_of_a_copy_takes_only_a_matching_array(lib):
    commands = galvan.CommandBuffer(lib.device)
    commands.copy(galvan.Slot(0), galvan.zeros(4, device=lib.device))
    for shape, dtype in (4, "int32"), (2, "float32"):
        source = galvan.zeros(shape, dtype, device=lib.device)
        with pytest.raises(ValueError, match="cannot copy"):
            lib.device.queue.submit(commands, bindings=[source])


def test_reading_an_array_waits_for_another_queues_work_on_it(lib):
    x, commands = galvan.zeros(1 << 20, device=lib.device), galvan.CommandBuffer(lib.device)
    commands.fill(x, 1)
    for _ in range(20):
        commands.dispatch(lib.saxpy, x, x, 1.0, threads=x.size)
    galvan.Queue(lib.device).submit(commands)
    assert (np.asarray(x) == 2**20).all()
