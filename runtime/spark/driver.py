"""The Spark side of pigc. It knows only stages, tasks and named blocks of bytes.

spark-submit starts it with the path of a socket, on which pigc sends a line of JSON for each
request. runtime/spark/cluster.ts describes the requests.
"""

import json
import os
import socket
import struct
import subprocess
import sys
from base64 import b64decode, b64encode
from contextlib import suppress
from itertools import chain

from pyspark import SparkContext, SparkFiles, StorageLevel

# A frame starts with the sizes of its name and its data.
HEADER, HEADER_SIZE = "<II", 8


class TaskFailed(Exception):
    """Carries a problem through Spark's retries and traces, in a form that pigc finds again."""

    def __init__(self, problem):
        super().__init__(f"<pigc:{problem.hex()}>")


def task_failed(code, message, hint):
    return TaskFailed(json.dumps({"code": code, "message": message, "hint": hint}).encode())


def send_frames(channel, frames):
    for name, data in frames:
        channel.sendall(struct.pack(HEADER, len(name), len(data)) + name.encode())
        channel.sendall(data)


def receive_frames(reader):
    while len(header := reader.read(HEADER_SIZE)) == HEADER_SIZE:
        name_size, data_size = struct.unpack(HEADER, header)
        name, data = reader.read(name_size), reader.read(data_size)
        if len(data) == data_size:
            yield name.decode(), data


def run_task(node, bundle, order, blocks):
    """Gives a Node process its order and its blocks, and yields its blocks and then its outcome."""
    channel, theirs = socket.socketpair()
    for end in channel, theirs:
        end.setblocking(True)
    command = [node, SparkFiles.get(os.path.basename(bundle)), "--spark-task", str(theirs.fileno())]
    try:
        with theirs:
            process = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=sys.stderr, pass_fds=[theirs.fileno()]
            )
    except OSError as error:
        message = f"{socket.gethostname()} can't start {node}: {error.strerror}"
        hint = "give the path of Node on the executors, as in -D pigc.spark.node=/opt/node/bin/node"
        raise task_failed("node-not-found", message, hint) from None
    with process, channel, channel.makefile("rb") as reader, suppress(ConnectionResetError):
        # A task that stops reading has a problem to tell.
        with suppress(BrokenPipeError):
            send_frames(channel, chain([("order", order)], blocks, [("end", b"")]))
        for name, data in receive_frames(reader):
            if name == "problem":
                raise TaskFailed(data)
            yield name, data
            if name == "outcome":
                return
    message = f"a task's process on {socket.gethostname()} ended with status {process.returncode}"
    hint = "see the executor's log. It needs Node 26 or later, and room for --memory"
    raise task_failed("task-died", message, hint)


class Driver:
    def __init__(self, context):
        self.context = context
        self.files = set()
        # What each stage of the batch has made. Spark makes it again if an executor is lost.
        self.outputs = {}
        self.broadcasts = []

    def broadcast(self, value):
        self.broadcasts.append(self.context.broadcast(value))
        return self.broadcasts[-1]

    def blocks_from(self, stages):
        return self.context.union([self.outputs[stage] for stage in stages])

    def gather(self, stages, names):
        """Sends some blocks to every executor."""
        blocks = []
        if names:
            wanted = set(names)
            blocks = self.blocks_from(stages).filter(lambda block: block[0] in wanted).collect()
        return self.broadcast(blocks)

    def shuffle(self, stages, readers, tasks):
        """Gives a partition for each task, with the blocks that it reads."""
        if not readers:
            return self.context.parallelize([], tasks)
        routes = self.broadcast(readers)
        routed = self.blocks_from(stages).flatMap(
            lambda block: [(task, block) for task in routes.value.get(block[0], [])]
        )
        return routed.partitionBy(tasks, lambda task: task)

    def run_stage(self, stage, title, node, bundle, orders, shuffled, shared):
        if bundle not in self.files:
            self.context.addFile(bundle)
            self.files.add(bundle)
        self.context.setJobDescription(title)
        tasks = self.broadcast([b64decode(order) for order in orders])
        common = self.gather(**shared)

        def run(index, routed):
            # Else PySpark lists its own zip files anew for each task, once for each package in them.
            sys.path_importer_cache.clear()
            blocks = chain(common.value, (block for _, block in routed))
            return run_task(node, bundle, tasks.value[index], blocks)

        output = self.shuffle(**shuffled, tasks=len(orders)).mapPartitionsWithIndex(run)
        self.outputs[stage] = output.persist(StorageLevel.DISK_ONLY)
        return output.filter(lambda frame: frame[0] == "outcome").values().collect()

    def end_batch(self):
        for output in self.outputs.values():
            output.unpersist()
        for broadcast in self.broadcasts:
            broadcast.destroy()
        self.outputs, self.broadcasts = {}, []

    def answer(self, request):
        if request is None:
            return self.end_batch()
        try:
            return [{"outcome": b64encode(data).decode()} for data in self.run_stage(**request)]
        except Exception as error:
            return [{"failure": str(error)}]


def serve(path):
    with SparkContext() as context, socket.socket(socket.AF_UNIX) as connection:
        driver = Driver(context)
        connection.connect(path)
        for line in connection.makefile("rb"):
            for reply in driver.answer(json.loads(line)) or []:
                connection.sendall(json.dumps(reply).encode() + b"\n")


if __name__ == "__main__":
    serve(sys.argv[1])
