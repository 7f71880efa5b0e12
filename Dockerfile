# One image for the scrapyd nodes and the console. compose.yaml says how it is used.
FROM python:3.12-slim AS build
RUN python -m venv /opt/focused
ENV PATH=/opt/focused/bin:$PATH
WORKDIR /source
# The dependencies come first, so that a change of code or seeds does not fetch them again.
COPY requirements.txt .
RUN pip install --no-cache-dir --requirement requirements.txt
COPY . .
RUN pip install --no-cache-dir ".[postgres,scrapyd]" && scrapyd-deploy --build-egg /tmp/focused.egg

FROM python:3.12-slim
RUN useradd --create-home focused && install --directory --owner focused /home/focused/jobs
COPY --from=build /opt/focused /opt/focused
# A node starts with the project deployed. Any version that is deployed later sorts after this one.
COPY --from=build --chown=focused /tmp/focused.egg /home/focused/eggs/focused/0.egg
ENV PATH=/opt/focused/bin:$PATH PYTHONUNBUFFERED=1
USER focused
WORKDIR /home/focused
# With no pid file, a node that was killed can start again.
CMD ["scrapyd", "--pidfile="]
