"""What scanning a long item finds."""
import math
import os
from typing import Any, Iterable, NamedTuple, Union

import numpy as np

from ._arrays import Doubles, filled, lib
from ._library import Handle


class Clock(NamedTuple):
    """How the caller's frames lie in time. The scanner's own may have another rate."""

    rate: float
    frame_count: float  # infinite for a file, of which only the times are known
    end: float = math.inf  # in seconds, of a file that tells it

    def frame_at(self, seconds: float) -> int:
        return int(min(round(seconds * self.rate), self.frame_count))


class SpanFields(NamedTuple):
    start: int
    end: int
    label: Any
    probability: float


class ActorSpanFields(NamedTuple):
    start: int
    end: int
    label: Any
    probability: float
    actor: int
    boxes: Doubles


class SpanAttributes:
    """What a span tells by name alone, so that it still unpacks into its fields."""

    start_seconds: float
    end_seconds: float
    familiarity: float


class Span(SpanFields, SpanAttributes):
    """Frames `start` to `end - 1` show `label`."""


class ActorSpan(ActorSpanFields, SpanAttributes):
    """A span of one actor, with x, y, width and height of its box in each of the frames."""


class SpanCollector:
    """A scanner's listener. It keeps the scanner's frames until the item's clock is known."""

    def __init__(self, classes: Iterable[Any], boxes_scene: bool = False) -> None:
        self.boxes_scene = boxes_scene
        self.classes = {str(label): label for label in classes}
        self.heard: list[Union[Span, ActorSpan]] = []

    def __call__(self, _: Any, span: Handle) -> None:
        text, actor = os.fsdecode(lib.span_get_label(span)), lib.span_get_actor(span)
        plain = Span(lib.span_get_start(span), lib.span_get_end(span),
                     self.classes.get(text, text), lib.span_get_probability(span))
        has_boxes = actor != lib.SCENE or self.boxes_scene
        self.heard.append(ActorSpan(*plain, actor, boxes_of(span)) if has_boxes else plain)
        vars(self.heard[-1]).update(start_seconds=lib.span_get_start_seconds(span),
                                    end_seconds=lib.span_get_end_seconds(span),
                                    familiarity=lib.span_get_familiarity(span))

    def spans(self, clock: Clock) -> list[Any]:
        """In the caller's frames, less any that lie between two of those."""
        retimed = (in_frames_of(clock, span) for span in self.heard)
        return [span for span in retimed if span.start < span.end]


def in_frames_of(clock: Clock, span: Any) -> Any:
    start, end = clock.frame_at(span.start_seconds), clock.frame_at(span.end_seconds)
    retimed = span._replace(start=start, end=end)
    if isinstance(span, ActorSpan):
        rows = np.arange(end - start) * len(span.boxes) // (end - start)
        retimed = retimed._replace(boxes=span.boxes[rows])
    vars(retimed).update(vars(span))
    return retimed


def boxes_of(span: Handle) -> Doubles:
    return np.array([filled(lib.span_get_box, (lib.BOX_SIZE,), span, frame)
                     for frame in range(lib.span_get_start(span), lib.span_get_end(span))])
