"""Each job turns an ask into a reply for given readers. They run off the event loop."""
