import struct

from tests.examples.example import ProgramTest


class ParticlesTest(ProgramTest):
    program = "particles"

    def frames_of(self, stars: int) -> list[bytes]:
        output = self.output_of("--stars", str(stars), "--frames", "3", "--out", str(stars))
        self.assertIn("transfers of stars while drawing: 0\n", output)
        return [path.read_bytes() for path in sorted((self.home / str(stars)).glob("*.png"))]

    def test_stars_move_from_picture_to_picture_without_transfers(self) -> None:
        frames = self.frames_of(20000)
        self.assertEqual(len(set(frames)), 3)
        for frame in frames:
            self.assertEqual(frame[:4], b"\x89PNG")
            self.assertEqual(struct.unpack(">II", frame[16:24]), (960, 540))
        # An empty sky compresses to almost nothing.
        self.assertGreater(len(frames[-1]), 5 * len(self.frames_of(2)[-1]))

    def test_missing_driver_is_one_line(self) -> None:
        self.environment["VK_DRIVER_FILES"] = str(self.home)
        self.assertIn("Driver", self.error_of())

    def test_bad_count_is_one_line(self) -> None:
        self.assertIn("--stars", self.error_of("--stars", "1"))
