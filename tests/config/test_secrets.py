from focused.config.secrets import without_secrets


def test_secrets_are_blanked_by_name_and_inside_addresses():
    settings = {
        "FTP_PASSWORD": "p1",
        "DEFAULT_REQUEST_HEADERS": {"Authorization": "p2", "Accept": "*/*"},
        "FOCUSED_PROXY": "http://me:p3@proxy.test:8080",
        "FEEDS": {"ftp://me:p4@files.test/x": {}},
        "COOKIES_ENABLED": False,
        "EXTRA": '{"api_token": "p5"}',
    }
    assert without_secrets(settings) == {
        "FTP_PASSWORD": "***",
        "DEFAULT_REQUEST_HEADERS": {"Authorization": "***", "Accept": "*/*"},
        "FOCUSED_PROXY": "http://***@proxy.test:8080",
        "FEEDS": {"ftp://***@files.test/x": {}},
        "COOKIES_ENABLED": False,
        "EXTRA": '{"api_token": "***"}',
    }


def test_a_topic_file_keeps_its_words_and_loses_its_passwords():
    topic = '[words]\npassword = 3\n[settings]\nFTP_PASSWORD = "p1"  # for the mirror\n'
    assert without_secrets(topic) == topic.replace("p1", "***")
