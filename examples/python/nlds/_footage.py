"""Video files and the caller's frames, through libnlds-video and the library's feed."""
import math
import os
import statistics
from dataclasses import dataclass
from typing import Any, Callable, Iterable, Iterator, NamedTuple, Optional, Sequence, Union

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import context, lib, texts
from ._errors import warn
from ._frames import Flow, each_frame, flow_field, grey, mask_of, with_flow
from ._library import Handle
from ._spans import Clock

FlowFunction = Callable[[NDArray[Any], NDArray[Any]], ArrayLike]
FlowChoice = Union[None, str, FlowFunction]

# What a model records of flow that is the caller's. nlds-video reads "files" likewise.
READY_MADE = "files"
BY_FUNCTION = "python function"
# Ready-made flow cannot be brought to another rate, so its own must be within this share.
RATE_TOLERANCE = 0.05
LEAST_HEIGHT = 16


@dataclass(frozen=True, eq=False)
class Video:
    """A path or frames, with more said about them.

    flow:       ready-made, for frames.
    rate:       the frames a second at which it was filmed.
    start, end: the part of a file that is read, in seconds.
    mask:       above 0 where pixels count; it is stretched over the frames.
    """

    source: Any
    flow: Optional[Iterable[ArrayLike]] = None
    rate: Optional[float] = None
    start: float = 0
    end: float = math.inf
    mask: Optional[ArrayLike] = None

    def __post_init__(self) -> None:
        if self.rate is not None and not 0 < self.rate < math.inf:
            raise ValueError(f"rate is {self.rate}, but must be above 0 and finite")
        if self.is_file and self.flow is not None:
            raise ValueError("ready-made flow goes with frames, not with a path")
        if not self.is_file and (self.start, self.end) != (0, math.inf):
            raise ValueError("start and end are for files; cut frames before you pass them")

    @property
    def is_file(self) -> bool:
        return isinstance(self.source, (str, bytes, os.PathLike))


def as_video(item: Any) -> Video:
    if isinstance(item, Video):
        return item
    return Video(*item) if isinstance(item, tuple) and len(item) == 2 else Video(item)


def open_file(video: Video) -> Handle:
    file: Handle = lib.video_open(video.source)
    lib.video_set_part(file, video.start, video.end)
    lib.video_set_source_rate(file, video.rate or 0)
    lib.video_set_mask(file, mask_of(video.mask))
    return file


class Format(NamedTuple):
    """What is known of a video before it is read; 0 for what is not."""

    height: int
    rate: float


def format_of(video: Video) -> Format:
    if not video.is_file:
        return Format(0, video.rate or 0)
    file = open_file(video)
    return Format(lib.video_get_height(file), video.rate or lib.video_get_frame_rate(file))


def take_usual_format(recognizer: Handle, formats: Sequence[Format]) -> None:
    """As nlds-video does: the median rate, and the median height where that is the lower."""
    rates = [each.rate for each in formats if each.rate]
    heights = [each.height for each in formats if each.height]
    if rates:
        lib.recognizer_set_frame_rate(recognizer, statistics.median_high(rates))
    if heights:
        height = min(statistics.median_high(heights), lib.recognizer_get_working_height(recognizer))
        lib.recognizer_set_working_height(recognizer, max(height, LEAST_HEIGHT))


class Reading(NamedTuple):
    """What reading a video found."""

    clock: Clock
    notes: list[str]


@dataclass(frozen=True)
class Reader:
    """Reads videos as a recognizer wants them. `rate` is that of frames which state none."""

    recognizer: Handle
    function: Optional[FlowFunction]
    rate: float

    @property
    def recorded_flow(self) -> str:
        return os.fsdecode(lib.recognizer_get_flow_description(self.recognizer))

    def read_clip(self, video: Video, as_recording: bool) -> tuple[Handle, Reading]:
        if video.is_file:
            file = self.open(video)
            read = lib.video_read_recording if as_recording else lib.video_read_clip
            return read(file, context(), self.recognizer), self.reading_of(video, file)
        clip = (lib.clip_create_recording if as_recording else lib.clip_create)(self.recognizer)
        return clip, self.feed(video, lib.feed_create_for_clip, clip)

    def scan(self, video: Video, scanner: Handle) -> Reading:
        if video.is_file:
            file = self.open(video)
            lib.video_scan(file, context(), self.recognizer, scanner)
            return self.reading_of(video, file)
        return self.feed(video, lib.feed_create_for_scanner, scanner)

    def play(self, video: Video, listener: Callable[..., None]) -> Reading:
        if video.is_file:
            file = self.open(video)
            lib.video_set_listener(file, listener, None)
            lib.video_play(file, context(), self.recognizer)
            return self.reading_of(video, file)
        return self.feed(video, lib.feed_create, self.recognizer, listener)

    def open(self, video: Video) -> Handle:
        if self.function is not None or self.recorded_flow == BY_FUNCTION:
            raise ValueError("it is a path, but a flow function needs frames: decode the file")
        return open_file(video)

    def reading_of(self, video: Video, file: Handle) -> Reading:
        notes, damage = texts(lib.video_get_note, file), lib.video_get_damage_note(file)
        if damage is not None:
            notes.append(f"it {os.fsdecode(damage)}")
        rate = lib.video_get_frame_rate(file) or lib.recognizer_get_frame_rate(self.recognizer)
        end = min(video.end, lib.video_get_seconds(file) or math.inf)
        return Reading(Clock(rate, math.inf, end), notes)

    def feed(self, video: Video, create: Callable[..., Handle], target: Handle,
             listener: Optional[Callable[..., None]] = None) -> Reading:
        rate = video.rate or self.rate
        steps = self.ready_made_steps(video, rate)
        if steps is None:
            steps = ((grey(frame),) for frame in each_frame(video.source))
            feed, add = self.flow_computing_feed(create, target), lib.feed_add_frame
        else:
            feed, add = create(target, None, None), lib.feed_add_frame_with_flow
        lib.feed_set_listener(feed, listener, None)
        lib.feed_set_mask(feed, mask_of(video.mask))
        count = 0
        for step in steps:
            add(feed, context(), *step, count / rate)
            count += 1
        lib.feed_finish(feed, context())
        return Reading(Clock(rate, count), texts(lib.feed_get_note, feed))

    def ready_made_steps(self, video: Video, rate: float) -> Optional[Iterator[tuple[Any, ...]]]:
        """Each frame with its flow; None if the feed is to ask for the flow."""
        if video.flow is not None:
            steps = with_flow(video.source, video.flow)
        elif self.function is not None and self.recorded_flow == READY_MADE:
            # As in training, the flow is that of the frames as they are.
            steps = with_computed_flow(video.source, self.function)
        else:
            return None
        working_rate = lib.recognizer_get_frame_rate(self.recognizer)
        if abs(rate / working_rate - 1) > RATE_TOLERANCE:
            raise ValueError(f"it has {rate:g} frames a second, and ready-made flow cannot be "
                             f"brought to the model's {working_rate:g}")
        return steps

    def flow_computing_feed(self, create: Callable[..., Handle], target: Handle) -> Handle:
        if self.function is not None:
            return create(target, as_callback(self.function), None)
        if self.recorded_flow in (READY_MADE, BY_FUNCTION):
            raise ValueError("it comes without flow, and the model knows another flow than this "
                             "package's. Set a flow function, or pass (frames, flow).")
        flow = lib.video_flow_create(self.recognizer, None)
        feed = create(target, lib.video_flow_compute, flow)
        lib.video_flow_prepare_feed(flow, feed)
        return feed


def flow_between(function: FlowFunction, earlier: NDArray[Any], later: NDArray[Any]) -> Flow:
    field = flow_field("the flow function's result", function(earlier, later))
    if field.shape[:2] != later.shape:
        raise ValueError(f"the flow function gave {field.shape} for frames of {later.shape}")
    return field


def as_callback(function: FlowFunction) -> Callable[..., None]:
    def compute(_: Any, earlier: NDArray[Any], later: NDArray[Any], pairs: Any) -> None:
        np.ctypeslib.as_array(pairs, (*later.shape, 2))[:] = flow_between(function, earlier, later)
    return compute


def with_computed_flow(frames: Any,
                       function: FlowFunction) -> Iterator[tuple[NDArray[Any], Optional[Flow]]]:
    earlier: Optional[NDArray[Any]] = None
    for frame in each_frame(frames):
        later = grey(frame).copy()  # a decoder may write the next frame into the same array
        yield later, None if earlier is None else flow_between(function, earlier, later)
        earlier = later


def describe_flow(recognizer: Handle, choice: FlowChoice, videos: Iterable[Video]) -> str:
    """What a model of these videos records of their flow."""
    if choice == READY_MADE or any(video.flow is not None for video in videos):
        return READY_MADE
    if callable(choice):
        return BY_FUNCTION
    return os.fsdecode(lib.video_flow_get_description(lib.video_flow_create(recognizer, choice)))


def frames_and_flow(video: Any, flow: FlowChoice = None, *, height: Optional[int] = None,
                    rate: Optional[float] = None) -> tuple[NDArray[np.uint8], Flow]:
    """A video's grey frames as the recognizer sees them, and the flow from each to the next.

    The arguments are as for VideoClassifier, but a rate of None is the video's own.
    """
    video = as_video(video)
    recognizer = lib.recognizer_create()
    take_usual_format(recognizer, [format_of(video)])
    if height is not None:
        lib.recognizer_set_working_height(recognizer, height)
    if rate is not None:
        lib.recognizer_set_frame_rate(recognizer, rate)
    lib.recognizer_set_flow_description(recognizer, describe_flow(recognizer, flow, [video]))
    frames, fields = [], []

    def listener(_: Any, frame: Any, field: Any, mask: Any, seconds: float) -> None:
        frames.append(frame)
        fields.append(field)

    reader = Reader(recognizer, flow if callable(flow) else None,
                    lib.recognizer_get_frame_rate(recognizer))
    for note in reader.play(video, listener).notes:
        warn(note)
    if len(frames) < 2:
        raise ValueError("the video has fewer than two frames")
    return np.array(frames), np.array(fields[1:])
