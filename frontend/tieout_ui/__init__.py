"""The Streamlit app. It speaks only HTTP to the API."""
