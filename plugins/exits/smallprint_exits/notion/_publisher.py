import attrs


@attrs.frozen
class NotionPublisher:
    def publish(self, *arguments: object) -> str:
        raise NotImplementedError
