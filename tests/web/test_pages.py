"""The pages of `exec --html` and `export`, as Chromium shows them, and the GIFs."""

import base64
import io
import subprocess

import pytest
from harness import WARPLENS, without_display
from PIL import Image, ImageChops, ImageSequence, ImageStat

MARKUP = "</pre></title><script>document.title='ran'</script><img src=x> &amp; 한글"
PROGRAM = f"""#include <cstdio>
// {MARKUP}
__global__ void fill(int* out) {{ out[threadIdx.x] = 1; }}
__global__ void twice(int* out) {{ out[threadIdx.x] *= 2; }}
__global__ void twice(float* out) {{ out[threadIdx.x] *= 2; }}
#include "sizes.h"
#include "table.h"
int main() {{
    int* values;
    cudaMalloc(&values, 32 * sizeof(int));
    for (int round = 0; round < 3; round++) fill<<<1, 32>>>(values);
    twice<<<1, 33>>>(values);
    twice<<<1, 2048>>>((float*)values);
    twice<<<1, SMALL>>>((float*)values);
    cudaDeviceSynchronize();
    printf("50%%\\r\\x1b[32m");
    puts("{MARKUP}");
}}
"""
LESSON = f"""
id = "mine"
title = "{MARKUP}"
about = "One block."
output = "out"
block = [4]
buffer = [{{ name = "out", type = "i32", size = ["4"] }}]
variant = [{{ id = "plain", label = "Plain", file = "mine.cu" }}]

[[preset]]
id = "first"
question = "Is <i>i</i> `i < n`?"
answer = "It is <b>forty-two</b>."
"""
WIDTHS = "return [...document.images].map((image) => image.naturalWidth)"


@pytest.fixture
def warplens(tmp_path):
    def run(*arguments, **settings):
        command, environment = [WARPLENS, *arguments], without_display(tmp_path) | settings
        return subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, check=False)

    return run


def test_a_programs_page_has_it_all_and_its_text_stays_text(browser, warplens, tmp_path):
    name = "<b>&amp;.cu"
    (tmp_path / name).write_text(PROGRAM)
    (tmp_path / "sizes.h").write_text("#define SMALL 4\n")
    (tmp_path / "table.h").write_text("// long\n" * 200_000)
    assert warplens("exec", name, "--html", "-O.html").returncode == 1
    page = tmp_path / "-O.html"
    browser.get(page.as_uri())
    assert browser.title == name
    assert not browser.find_elements("css selector", "script, link, [src]:not([src^='data:']), [href]")
    assert browser.find_element("css selector", "pre.output").text == MARKUP
    assert f"// {MARKUP}" in browser.find_element("css selector", ".source").text
    assert browser.find_element("css selector", ".source .error").get_attribute("data-line") == "4"
    assert "thread 32" in " ".join(card.text for card in browser.find_elements("css selector", "section.error"))
    headings = [heading.text for heading in browser.find_elements("tag name", "h2")]
    launches = ["Launch 1: fill<<<1, 32>>>", "Launch 4: twice<<<1, 33>>>", "Launch 6: twice<<<1, 4>>>"]
    assert headings == ["Output", "Calls and arrays", *launches, "Speed"]
    assert browser.execute_script(WIDTHS) == [1920] * 4
    sources = [source.text for source in browser.find_elements("css selector", ".source")]
    assert sources[1:] == [
        "The source of sizes.h\n#define SMALL 4",
        "The source of table.h\nIt is too long to list here.",
    ]
    assert "fill 3 ×" in browser.find_element("tag name", "table").text

    # With no OpenGL there is still a page, and it replaces the first. One that was edited is left alone.
    done = warplens("exec", name, "--html", page, "--lang", "ko", __EGL_VENDOR_LIBRARY_FILENAMES="/nonexistent")
    assert "OpenGL" in done.stderr
    browser.refresh()
    assert browser.find_element("tag name", "html").get_attribute("lang") == "ko"
    assert browser.find_element("css selector", "pre.output").text == MARKUP
    assert browser.execute_script(WIDTHS) == []
    edited = page.read_text().replace("<h1>", "<h1>Mine: ")
    page.write_text(edited)
    assert warplens("exec", name, "--html", page).returncode == 2
    assert page.read_text() == edited


def test_a_program_that_no_longer_compiles_leaves_no_clean_page(warplens, tmp_path):
    for text, status in [("int main() {}", 0), ("int main() { a<b>mistake }", 2)]:
        (tmp_path / "hw.cu").write_text(text)
        assert warplens("exec", "hw.cu", "--html", "hw.html").returncode == status
    page = (tmp_path / "hw.html").read_text()
    assert "No problems" not in page
    assert "hw.cu does not compile" in page
    assert "a&lt;b&gt;mistake" in page
    assert "source0" not in page


def test_a_sampled_launch_gets_its_whole_picture(browser, warplens, tmp_path):
    (tmp_path / "long.cu").write_text(
        "__global__ void sum(int* in, int* out) { int i = blockIdx.x * 256 + threadIdx.x, all = 0;\n"
        "    for (int k = 0; k < 150; k++) all += in[k];\n    out[i] = all; }\n"
        "int main() { int *in, *out; cudaMalloc(&in, 600); cudaMemset(in, 1, 600); cudaMalloc(&out, 4 << 20);\n"
        "    sum<<<4096, 256>>>(in, out); cudaFree(in); cudaFree(out); }\n"
    )
    assert "only a sample" in warplens("exec", "long.cu", "--backend", "emulator", "--html", "long.html").stderr
    browser.get((tmp_path / "long.html").as_uri())
    digits = browser.find_elements("tag name", "img")[1].get_attribute("src").partition(",")[2]
    picture = Image.open(io.BytesIO(base64.b64decode(digits))).convert("RGB")
    first_block = (86, 180, 233)
    pixels = {colour: count for count, colour in picture.getcolors(1 << 24)}
    assert pixels[first_block] > 0.03 * picture.width * picture.height


def test_a_lessons_page_keeps_each_answer_behind_a_click(browser, warplens, tmp_path):
    (tmp_path / "course").mkdir()
    (tmp_path / "course/mine.cu").write_text("__global__ void mine(int* out) { out[threadIdx.x] = 42; }\n")
    (tmp_path / "course/mine.toml").write_text(LESSON)
    done = warplens("export", "mine", "--lessons", "course", "-o", "mine.html")
    assert done.returncode == 0, done.stderr
    browser.get((tmp_path / "mine.html").as_uri())
    main = browser.find_element("tag name", "main")
    assert browser.title == MARKUP
    assert "Is <i>i</i> i < n?" in main.text
    assert browser.find_element("css selector", "p code").text == "i < n"
    assert "forty-two" not in main.text
    assert "= 42" not in main.text
    browser.find_element("css selector", ".answer > summary").click()
    assert "It is <b>forty-two</b>." in main.text
    assert browser.execute_script(WIDTHS) == [1920] * 2
    assert "exec --html" in warplens("export", "course/mine.cu", "-o", "own.html").stderr


@pytest.mark.parametrize(("film", "count"), [([], 4), (["--slider", "block=4..8"], 5), (["--slider", "n=9..7"], 3)])
def test_a_gif_shows_what_the_frames_do(warplens, tmp_path, film, count):
    for output in [["-o", "film.gif"], ["--frames", "-o", "frames"]]:
        assert warplens("export", "vector-add", "--size", "640x360", *film, *output).returncode == 0
    exact = [Image.open(file).convert("RGB") for file in sorted((tmp_path / "frames").iterdir())]
    assert len({frame.tobytes() for frame in exact}) == count
    with Image.open(tmp_path / "film.gif") as gif:
        assert gif.info["loop"] == 0
        for frame, expected in zip(ImageSequence.Iterator(gif), exact, strict=True):
            assert max(ImageStat.Stat(ImageChops.difference(frame.convert("RGB"), expected)).mean) < 0.5


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--slider", "nothing", "-o", "a.gif"], "no such slider"),
        (["--slider", "c=1..3", "-o", "a.gif"], "no such slider"),
        (["--slider", "block=0..4", "-o", "a.gif"], "at least one thread"),
        (["--slider", "block=4", "-o", "a.gif"], "give its range"),
        (["--slider", "block", "-o", "a.png"], "make a film"),
    ],
)
def test_a_film_that_cannot_be_made_says_why(warplens, tmp_path, arguments, cause):
    done = warplens("export", "vector-add", *arguments)
    assert done.returncode == 2
    assert cause in done.stderr
    assert not list(tmp_path.glob("a.*"))
