import io
from email.message import EmailMessage

from clawvault.transcripts.mail import Person
from clawvault.transcripts.reader import read
from tests.transcripts.samples import mail, mbox, said, write

ANA, BO = "Ana Reyes <Ana@kiln.example>", "bo@kiln.example"


def only(content):
    [turn] = read(io.BytesIO(content if isinstance(content, bytes) else content.encode()))
    return turn


def test_an_mbox_is_split_and_a_reply_joins_its_thread_without_its_quotes():
    first = mail(ANA, BO, "Glaze order", "Ten bags.\n>From the depot.\nFrom now on, monthly.")
    reply = mail(BO, ANA, "RE: Re: glaze order", "Done.\n\nOn Wed, Ana wrote:\n> Ten bags.", day=4)
    turns = list(read(io.BytesIO(mbox(first, reply).encode())))
    assert [(turn.role, turn.speaker, turn.session, turn.text) for turn in turns] == [
        ("other", "Ana Reyes", "glaze order", "Glaze order\n\nTen bags.\nFrom the depot.\nFrom now on, monthly."),
        ("other", BO, "glaze order", "RE: Re: glaze order\n\nDone."),
    ]
    assert turns[0].time.isoformat() == "2027-03-03T10:00:00-07:00"
    assert (turns[0].sender, turns[0].recipients) == (Person("ana@kiln.example", "Ana Reyes"), (Person(BO, ""),))


def test_a_body_line_that_looks_like_a_separator_does_not_cut_the_mail():
    body = "Hello\n\nFrom what I hear we open on May 3 at 10:30.\nBye"
    assert only(mbox(mail(ANA, BO, "Hours", body))).text == f"Hours\n\n{body}"


def test_a_forward_keeps_what_it_forwards():
    assert "Ten bags." in only(mail(BO, ANA, "FW: order", "See\n-----Original Message-----\nTen bags.")).text


def test_a_maildir_is_read_but_for_mail_being_delivered(tmp_path):
    for place in ("cur/1.host", "new/2.host", "tmp/3.host", ".Sent/cur/4.host"):
        write(tmp_path / place, mail(ANA, BO, place, ""))
    assert sorted(text for _, text in said(tmp_path)[0]) == [".Sent/cur/4.host", "cur/1.host", "new/2.host"]


def test_enron_copies_of_a_mail_share_an_id_and_names_come_from_x_from(tmp_path):
    for number, folder in enumerate(("sent", "all_documents")):
        headers = f"Message-ID: <{number}.JavaMail@thyme>\nX-From: Reyes, Ana </O=KILN/CN=AREYES>\n"
        content = mail("ana@kiln.example", f"{BO}, \n\tcy@kiln.example", "", "Forecast", headers=headers)
        write(tmp_path / "maildir/reyes-a" / folder / "1", content.replace("\n", "\r\n"))
    first, second = read(tmp_path, format="email")
    assert first == second
    assert (first.speaker, len(first.recipients)) == ("Ana Reyes", 2)


def test_html_encoded_words_and_attachments():
    message = EmailMessage()
    message["From"], message["To"], message["Subject"] = '"Núñez, Inés" <i@kiln.example>', BO, "Café"
    page = "<style>p{}</style><![if mso]><p>Olá &amp;\nadeus</p><div>Dois</div>"
    message.set_content(page, subtype="html", charset="latin-1", cte="base64")
    message.add_attachment("I prefer gin", filename="notes.txt")
    turn = only(bytes(message))
    assert (turn.speaker, turn.text) == ("Inés Núñez", "Café\n\nOlá & adeus\nDois")


def test_raw_utf8_headers_a_bom_and_an_unknown_charset():
    headers = "Content-Type: text/plain; charset=x-none\n"
    turn = only("\ufeff" + mail("Inés <i@kiln.example>", f"{BO}; cy@kiln.example;", "Olá", "é", headers=headers))
    assert (turn.speaker, turn.text, len(turn.recipients)) == ("Inés", "Olá\n\né", 2)


def test_a_mail_without_a_sender_is_counted():
    content = mbox(mail("nobody", BO, "a", "b"), mail(ANA, BO, "c", ""))
    assert said(io.BytesIO(content.encode())) == ([("other", "c")], {"mails without a sender's address": 1})
