import json

from clawvault.web import views


def test_properties_are_text_but_for_their_links(vault, write):
    write("people/felix.md", "")
    write("a.md", '---\nknows: ["[[felix|<b>]]", "<i>*x*"]\nempty:\nsize: .nan\nhome: {street: "<u>"}\n---\n')
    shown = views.note(vault, "a")
    assert dict(shown["properties"]).items() >= {
        ("knows", '<a href="#" data-note="people/felix.md">&lt;b&gt;</a>, &lt;i&gt;*x*'),
        ("empty", ""),
        ("home", "{&quot;street&quot;: &quot;&lt;u&gt;&quot;}"),
    }
    assert json.loads(json.dumps(shown, allow_nan=False)) == shown


def test_the_timeline_has_the_brains_sessions(vault):
    opened = vault.knowledge.open_conversation("chat")
    assert [(event["day"], event["kind"], event["path"]) for event in views.timeline(vault)] == [
        (str(opened.note.date), "session", "sessions/chat.md")
    ]
