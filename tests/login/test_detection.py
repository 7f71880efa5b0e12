import pytest

from focused.login.detection import logout_refusal, looks_like_login

SITE = "http://logout.uni.test"


@pytest.mark.parametrize(
    "anchor", ["退出", "[安全退出]", "注 销", "退出登录(张三)", "登出", "Log out", "Sign-Off »"]
)
def test_a_logout_is_known_by_its_anchor(anchor):
    assert logout_refusal(f"{SITE}/x", "", anchor).rule == "logout"


@pytest.mark.parametrize(
    "path",
    [
        "/logout",
        "/a/doLogout.do",
        "/users/sign_out",
        "/m.php?action=LOGOUT&h=1",
        "/loginout.asp",
        "/?do=quit",
    ],
)
def test_a_logout_is_known_by_its_address(path):
    assert logout_refusal(SITE + path).rule == "logout"


@pytest.mark.parametrize(
    ("path", "anchor"),
    [
        ("/", "退出机制研究"),
        ("/catalogoutline", "学籍注销办法"),
        ("/exit/exam.html", "Exit exams"),
        ("/designoffice", ""),
    ],
)
def test_a_subject_is_no_logout(path, anchor):
    assert logout_refusal(SITE + path, anchor) is None


def test_a_login_page_is_known_by_the_end_of_its_path_or_by_its_query():
    logins = [
        "/cas/login?service=x",
        "/userLogin.jsp",
        "/users/sign_in",
        "/member.php?mod=logging&action=login",
    ]
    others = ["/", "/login/help.html", "/docs/logging", "/plugin", "/a?back=/login"]
    assert [path for path in logins + others if looks_like_login(SITE + path)] == logins
